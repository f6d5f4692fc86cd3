import { defineTool, failure, success, type Failure } from 'surehand';
import * as z from 'zod';
import { describeDone, SETTLE_SECONDS, type Effect } from './terms.js';

async function post(effect: Omit<Effect, 'id'>): Promise<Effect | Failure> {
  const body = JSON.stringify(effect);
  const response = await fetch(process.env.SERVICE_URL!, { method: 'POST', body });
  const text = await response.text();
  if (response.ok) return JSON.parse(text) as Effect;
  if (response.status < 500) return failure('refused', text, { receipt: 'It was refused.' });
  throw new Error(`The service answered ${response.status}.`);
}

async function find(reference: string): Promise<Effect | undefined> {
  const response = await fetch(`${process.env.SERVICE_URL}?reference=${reference}`);
  if (!response.ok) throw new Error(`The service answered ${response.status}.`);
  return ((await response.json()) as Effect[])[0];
}

const write = (order: string, step: Effect['step']) => ({
  run: (reference: string) => post({ order, step, reference }),
  find,
  undo: {
    run: ({ id }: Effect, reference: string) => post({ order, step, undoes: id, reference }),
    find,
  },
  settleSeconds: SETTLE_SECONDS,
});

export default defineTool({
  name: 'placeOrder',
  description: 'Places an order.',
  parameters: z.object({ order: z.string(), needs: z.enum(['nobody', 'user', 'staff']) }),
  timeoutSeconds: 5,
  confirm: ({ order, needs }) =>
    needs === 'nobody'
      ? false
      : { summary: `Place ${order}?`, approvers: needs === 'staff' ? ['staff'] : undefined },
  async run({ order }, { step }) {
    const effects = [
      await step('hold', write(order, 'hold')),
      await step('charge', write(order, 'charge')),
      await step('ship', write(order, 'ship')),
    ];
    return success({ order }, { receipt: describeDone(effects) });
  },
});
