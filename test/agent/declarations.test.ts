import { expect, test } from 'vitest';
import * as z from 'zod';
import { spyTool, startAgent } from '../support/agent.js';

const tree = z.object({
  size: z.number().positive(),
  get children() {
    return z.array(tree);
  },
});
const variant = (kind) => z.object({ kind: z.literal(kind) });

// The server refuses any keyword that Gemini does not take.
test.each([
  ['a literal', z.literal('x'), { enum: ['x'] }],
  ['open bounds', z.number().gt(0).lt(9), { description: 'More than 0. Less than 9.' }],
  ['a multiple', z.int().multipleOf(5), { description: 'A multiple of 5.' }],
  [
    'an example',
    z.string().meta({ examples: ['B-1'], deprecated: true }),
    { description: 'Example: B-1' },
  ],
  ['a record', z.record(z.string(), z.literal(1)), { additionalProperties: { enum: [1] } }],
  [
    'a tuple',
    z.tuple([z.literal('a'), z.number()]),
    { prefixItems: [{ enum: ['a'] }, { type: 'number' }] },
  ],
  [
    'a union',
    z.discriminatedUnion('kind', [variant('a'), variant('b')]),
    { oneOf: [{ required: ['kind'] }, { required: ['kind'] }] },
  ],
  [
    'an intersection',
    z.intersection(variant('a'), z.object({ size: z.number() })),
    { required: ['kind', 'size'] },
  ],
  ['a recursive type', tree, { $ref: expect.stringContaining('#/$defs/') }],
  [
    'names like keywords',
    z.object({ const: z.string(), allOf: z.string() }),
    { properties: { const: { type: 'string' }, allOf: { type: 'string' } } },
  ],
])('%s is declared in keywords that Gemini takes', async (_, value, expected) => {
  const agent = await startAgent({ tools: [spyTool('act', { parameters: z.object({ value }) })] });
  await (await agent.open()).send('Hello');
  const [declaration] = agent.model.last().tools[0].functionDeclarations;
  expect(declaration.parametersJsonSchema.properties.value).toMatchObject(expected);
});
