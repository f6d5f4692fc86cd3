// The app that a release ran, and that today's agent runs after the upgrade. The fixtures hold its
// names and summaries, so add to it and change nothing.
import { defineTool, failure, pending, success } from 'surehand';
import * as z from 'zod';

export const BUDGET = 100;
export const LINK = { type: 'link', label: 'Pay', url: 'https://example.com/pay/1' };

/** `effects` are the provider's books, which outlast any instance. */
export function createShop(effects = []) {
  const shop = {
    effects,
    /** Each time that a side effect's handler ran, and each time that its `recover` did. */
    runs: [],
    looks: [],
    /** The key of each call that the user was asked about. */
    askedKeys: [],
    orderNote: 'Leave it at the door.',
    /** Stands between an effect and its answer. */
    afterEffect: () => undefined,
    defineTools: (names = Object.keys(definitions)) =>
      names.map((name) => defineTool({ name, description: `Does ${name}.`, ...definitions[name] })),
  };

  const find = (key) => effects.find((effect) => effect.key === key);

  function report({ tool, args, state }) {
    if (state === 'open') return pending({ receipt: 'Waiting for your payment.', display: LINK });
    if (state === 'failed') return failure('expired', 'The link expired unpaid.');
    return success(args, { receipt: `Done: ${tool}.` });
  }

  /** The provider acts once for a key, since a release may send a call again. */
  function effect(tool, { state = 'done', ...definition } = {}) {
    return {
      parameters: z.object({ amount: z.number() }),
      async run(args, context) {
        const key = context.idempotencyKey;
        shop.runs.push({ tool, key, args, context });
        if (!find(key)) effects.push({ tool, key, args, state });
        return (await shop.afterEffect()) ?? report(find(key));
      },
      recover(context) {
        shop.looks.push(context);
        const found = find(context.idempotencyKey);
        return found && report(found);
      },
      ...definition,
    };
  }

  const ask = (verb, approvers?) => (args, context) => {
    shop.askedKeys.push(context.idempotencyKey);
    const summary = `${verb} ${Object.values(args).join(' to ')}?`;
    return approvers ? { summary, approvers } : summary;
  };
  const budget = { name: 'shop', amount: ({ amount }) => amount, most: BUDGET, hours: 24 };

  const definitions = {
    book: effect('book'),
    donate: effect('donate', { confirm: ask('Donate') }),
    pay: effect('pay', { confirm: ask('Pay'), budget }),
    refund: effect('refund', { confirm: ask('Refund', ['staff']), budget }),
    createLink: effect('createLink', { state: 'open', budget }),
    getOrder: {
      parameters: z.object({ orderId: z.string(), city: z.string() }),
      readOnly: true,
      remember: { orderId: 'session', city: 'user' },
      run: ({ orderId }) => success({ orderId, note: shop.orderNote }),
    },
    reorder: effect('reorder', {
      parameters: z.object({ orderId: z.string(), city: z.string() }),
      remember: { orderId: 'session', city: 'user' },
      after: [{ tool: 'getOrder', withinSeconds: 900 }],
      from: { orderId: ['user'] },
      confirm: ask('Send'),
    }),
    printOrder: effect('printOrder', { parameters: z.object({}), after: ['getOrder'] }),
    askForPerson: {
      parameters: z.object({}),
      run: () => success({}, { handOver: { roles: ['staff'], note: 'A parcel is lost.' } }),
    },
  };
  return shop;
}
