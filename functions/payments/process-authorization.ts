import { defineTool, failure, success } from 'surehand';
import * as z from 'zod';
import { accounts } from './ledger.js';

export default defineTool({
  name: 'processAuthorization',
  description: 'Authorizes a billing account, so that it can then be charged.',
  parameters: z.object({
    billingId: z
      .string()
      .regex(/^B-\d{4,}$/)
      .meta({ description: 'It is printed on the bill.', examples: ['B-1001'] }),
  }),
  remember: { billingId: 'user' },
  cloud: { firestore: 'read' },
  async run({ billingId }, { userId }) {
    const account = await accounts.get(billingId);
    if (account?.data.userId !== userId) {
      return failure('not_found', 'This user has no billing account with that ID.');
    }
    return success({ billingId });
  },
});
