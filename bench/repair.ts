import assert from 'node:assert';
import { coerceArgs, fields } from 'surehand';
import * as z from 'zod';
import { printTable, ratio } from './statistics.js';

const ROUNDS = 15;
const line = z.object({ sku: z.string(), quantity: z.int().min(1) });
const order = z.object({ gift: z.boolean(), lines: z.array(line) });
const shape = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('circle'), radius: z.number() }),
  z.object({ kind: z.literal('label'), text: z.string() }),
]);

const VALID: [string, z.ZodType, unknown][] = [
  [
    'refinement',
    z.object({ from: z.int(), to: z.int() }).refine(({ from, to }) => from < to),
    { from: 1, to: 2 },
  ],
  [
    'scalars',
    z.object({ city: z.string(), nights: z.int(), unit: z.enum(['c', 'f']).optional() }),
    { city: 'Oslo', nights: 3 },
  ],
  [
    'formats',
    z.object({ email: z.email(), day: z.iso.date() }),
    { email: 'demo@example.com', day: '2027-03-04' },
  ],
  [
    'nested list',
    order,
    {
      gift: true,
      lines: Array.from({ length: 5 }, (_, index) => ({ sku: `K${index}`, quantity: 2 })),
    },
  ],
  [
    'union',
    z.object({ shape, limit: z.union([z.int(), z.literal('all')]) }),
    { shape: { kind: 'label', text: 'a' }, limit: 'all' },
  ],
  [
    'record',
    z.object({ stock: z.record(z.string(), z.int()) }),
    { stock: { bolts: 40, nuts: 15 } },
  ],
  [
    'fields',
    z.object({ amount: fields.money('USD'), expiry: fields.cardExpiry() }),
    { amount: '49.99', expiry: '12/39' },
  ],
];

function time(times: number, work: () => boolean): number {
  const started = performance.now();
  for (let count = 0; count < times; count++) assert(work());
  return performance.now() - started;
}

function interleave(first: () => number, second: () => number): [number[], number[]] {
  const pairs = Array.from({ length: ROUNDS + 3 }, () => [first(), second()] as const).slice(3);
  return [pairs.map(([value]) => value), pairs.map(([, value]) => value)];
}

export function measureRepair(): void {
  const againstZod = (cases: typeof VALID): string =>
    ratio(
      ...interleave(
        () => time(5000, () => cases.every(([, schema, input]) => coerceArgs(schema, input).ok)),
        () => time(5000, () => cases.every(([, schema, input]) => schema.safeParse(input).success)),
      ),
    );
  const mixed = againstZod(VALID);
  const repairing = (length: number) => {
    const input = {
      gift: 'yes',
      lines: Array.from({ length }, (_, index) => ({
        SKU: index,
        quantity: { value: String(index + 1) },
      })),
    };
    return () => time(1, () => coerceArgs(order, input).ok);
  };
  printTable('coerceArgs', [
    ['', 'ratio'],
    ['Valid input ÷ safeParse, mixed', mixed],
    ...VALID.map((one) => [`  ${one[0]}`, againstZod([one])]),
    ['Repairing 3,000 items ÷ 300', ratio(...interleave(repairing(3000), repairing(300)))],
  ]);
}
