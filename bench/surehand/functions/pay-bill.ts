import { defineTool, success } from 'surehand';
import * as z from 'zod';

export default defineTool({
  name: 'payBill',
  description: 'Pays a bill.',
  parameters: z.object({ dollars: z.number() }),
  // Only the measure of a payment declares it.
  roles: ['payer'],
  confirm: ({ dollars }) => `Pay $${dollars}?`,
  run: ({ dollars }) =>
    success({ dollars, paid: true }, { receipt: `Paid $${dollars}.`, endsTurn: true }),
});
