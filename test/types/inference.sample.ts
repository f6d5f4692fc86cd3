// What the compiler infers for a user. It is compiled, and never run.
import { coerceArgs, defineGetTool, fields, defineTool, failure, pending, success } from 'surehand';
import type { Approval, Money, ToolContext } from 'surehand';
import { defineCollection } from 'surehand/store';
import { callTool } from 'surehand/testing';
import * as z from 'zod';

/** `any` satisfies every type, so `satisfies` alone would not notice a type that is lost. */
type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function typeOf<Actual>(value: Actual): {
  is<Expected>(same: Same<Actual, Expected>): void;
};

const described = { description: 'A sample.', parameters: z.object({ code: z.string() }) };

const verify = defineTool({
  ...described,
  name: 'verify',
  async run({ code }) {
    if (!code) return failure('wrong_code', 'No.');
    return success({ level: 2, at: new Date(), tags: new Set(['a']) });
  },
});
const exported = defineTool({
  ...described,
  name: 'export',
  run: () => pending(),
  recover: () => success({ url: 'https://example.com' }),
});
const getOrder = defineGetTool({
  name: 'getOrder',
  description: 'A sample.',
  type: 'Order',
  listTool: 'listOrders',
  load: (id) => ({ id, total: 5 }),
  format: ({ total }) => ({ Total: total }),
});

declare function takesAnyContext(context: ToolContext): void;

defineTool({
  ...described,
  name: 'pay',
  after: [{ tool: verify, withinSeconds: 60 }, exported, getOrder, 'byName'],
  check: (_args, { prerequisites }) =>
    prerequisites.verify.level < 2 ? failure('low', 'No.') : undefined,
  run(_args, context) {
    takesAnyContext(context);
    const { prerequisites } = context;
    prerequisites.verify satisfies { level: number; at: string; tags: string[] };
    typeOf(prerequisites.export.url).is<string>(true);
    prerequisites.getOrder satisfies { IdKey: string; Total: number };
    // @ts-expect-error It has no such field.
    void prerequisites.verify.rank;
    // @ts-expect-error Nothing is known of a tool that is only named.
    void prerequisites.byName.level;
    return success(1);
  },
});

const answer = await callTool(verify, { code: '1' });
if (answer.status === 'Success') {
  typeOf(answer.result.level).is<number>(true);
  // @ts-expect-error A date has become text.
  answer.result.at satisfies Date;
}

type Json = string | number | null | Json[] | { [key: string]: Json };
const nested = await callTool(
  defineTool({ ...described, name: 'nested', run: () => success({ data: null as Json }) }),
);
if (nested.status === 'Success') nested.result.data satisfies Json;

const parameters = z.object({
  size: z.string().transform((text) => text.length),
  count: z.number().default(1),
  price: fields.money('USD').optional(),
});
type Parsed = { size: number; count: number; price?: Money | undefined };

const coerced = coerceArgs(parameters, { size: 123 });
if (coerced.ok) typeOf(coerced.value).is<Parsed>(true);

defineTool({
  name: 'measure',
  description: 'A sample.',
  parameters,
  // @ts-expect-error Only a parameter can be remembered.
  remember: { weight: 'user' },
  budget: { most: 5, hours: 1, amount: ({ count }) => count },
  run(args, { locale, timeZone, sessionId, ticket, approvals }) {
    typeOf(args).is<Parsed>(true);
    typeOf([locale, timeZone, sessionId, ticket]).is<string[]>(true);
    typeOf(approvals).is<Approval[]>(true);
    return success(1);
  },
});

// @ts-expect-error A handler answers with an envelope.
defineTool({ ...described, name: 'bare', run: () => ({ total: 5 }) });

type Order = { total: number; placedAt: Date };
const orders = defineCollection<Order>({ name: 'orders', formatVersion: 1 });
typeOf((await orders.get('a'))?.data).is<Order | undefined>(true);
// @ts-expect-error A new document needs every field.
orders.create('a', { total: 5 });
// @ts-expect-error A change keeps the field's type.
orders.update('a', { total: '5' });
// @ts-expect-error A query names only the document's fields.
await orders.query({ where: [['sum', '==', 5]], limit: 1 });

declare const hold: { id: number; at: Date };
defineTool({
  ...described,
  name: 'stepped',
  confirm: ({ code }) =>
    code ? { summary: 'Sure?', plan: { at: new Date() } } : failure('no', 'No.'),
  async run(_args, { step, plan }) {
    typeOf(plan).is<{ at: string }>(true);
    const made = await step('make', {
      run: (key) => (key ? hold : key.length ? pending() : failure('no', 'No.')),
      find: (key) => (key ? hold : undefined),
      undo: (result) => typeOf(result).is<{ id: number; at: string }>(true),
    });
    typeOf(made).is<{ id: number; at: string }>(true);
    return success(made);
  },
});
