// Programs that compile against release 6b138d2, with the changelog's steps applied. They are never run.
import { defineGetTool, defineListTool, defineTool, failure, formatMoney, success } from 'surehand';
import type { Log, Money, Outcome, Step, Tool, ToolContext, ToolDefinition } from 'surehand';
import { defineAgent, type AgentOptions } from 'surehand/agent';
import { callTool, type ToolResponse } from 'surehand/testing';
import * as z from 'zod';

const described = { description: 'A sample.', parameters: z.object({ code: z.string() }) };
const verify = defineTool({ ...described, name: 'verify', run: () => success({ level: 2 }) });
const greet = defineTool({ ...described, name: 'greet', run: () => success({ text: 'Hello' }) });

// Any tool stands where another does, and takes any arguments.
const tools = [verify];
tools.push(greet);
const plain: Tool = verify;
await callTool(verify, { Code: { value: 1 } });
await callTool(plain, JSON.parse('{}') as unknown);
const definition: ToolDefinition<typeof described.parameters> = {
  ...described,
  name: 'old',
  after: ['verify'],
  run: (_args, context: ToolContext) => success(context.prerequisites.verify as { level: number }),
};
definition.after?.push('export');
defineTool<typeof described.parameters>(definition);
defineTool({
  ...described,
  name: 'mixed',
  run: ({ code }) => (code ? success({ one: 1 }) : success('other')),
  recover: async () => (Math.random() < 0.5 ? undefined : failure('gone', 'No.')),
});

// A unit test builds a context, and calls a handler with it.
declare const log: Log;
const context: ToolContext = {
  userId: 'demo',
  roles: [],
  claims: {},
  state: {},
  prerequisites: {},
  idempotencyKey: 'key',
  signal: new AbortController().signal,
  log,
  erase() {},
  ...{ locale: 'en', timeZone: 'UTC', sessionId: '', ticket: '', approvals: [] },
};
declare const step: Step;
await definition.run({ code: '1' }, { ...context, step, plan: undefined });
await definition.confirm?.({ code: '1' }, context);
await definition.recover?.(context);

const load = (id: string, { userId }: ToolContext) => ({ id, userId });
load('1', context);
defineGetTool({
  name: 'getOrder',
  description: 'A sample.',
  type: 'Order',
  listTool: 'listOrders',
  load,
  format: ({ userId }) => ({ Owner: userId }),
});

// One variable takes the answers of two tools.
let answer = await callTool(verify);
void answer.status;
answer = await callTool(greet);
const answers = [answer];
answers.push(await callTool(greet), await callTool(plain));
export const annotated: ToolResponse[] = answers;

// A project that writes declarations wraps the builders.
export const constant = <Value>(value: Value) =>
  defineTool({ ...described, name: 'constant', run: () => success(value) });
export const answering = <Answer extends Outcome>(run: () => Answer) =>
  defineTool({ ...described, name: 'answering', run });
export const audited = <Parameters extends z.ZodObject>(inner: ToolDefinition<Parameters>) =>
  defineTool({ ...inner, run: (args, given) => inner.run(args, given) });
export const listOf = <Shown extends object>(format: () => Shown) =>
  defineListTool({
    name: 'listOrders',
    description: 'A sample.',
    type: 'Order',
    load: () => [{ id: 1 }],
    format,
  });

const options: AgentOptions = { tools: [verify] };
options.tools.map(({ manifest }) => manifest.name);
export const agent = defineAgent(options);

declare const prices: Money[];
prices.map((price) => formatMoney(price));
