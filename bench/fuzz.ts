import { fuzzTarget } from '../test/fuzz/fuzz-target.js';
import { ARGUMENT_LIMIT, coerce, order, targets } from '../test/fuzz/targets.js';
import { printTable } from './statistics.js';

const INPUTS = 10_000;
/** Ten times the input takes 10 times as long when linear, and 100 times when quadratic. */
const WORST_RATIO = 35;
/** Shorter times are mostly noise, so a ratio is taken against at least this. */
const FLOOR_MS = 1;

/** Builds an input of about `size` characters, and gives the work to be timed. */
type Pattern = [name: string, prepare: (size: number) => () => unknown];

const fill = (piece: string, size: number): string => piece.repeat(size / piece.length);
const list = <Item>(length: number, item: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => item(index));
const keyed = (length: number, key: (index: number) => string, value: unknown): object =>
  Object.fromEntries(list(length, (index) => [key(index), value]));
const pad = (index: number): string =>
  index.toString(2).replaceAll('0', ' ').replaceAll('1', '\u00a0');

const shapes: Record<string, (size: number) => unknown> = {
  'sloppy items': (size) => ({ lines: list(size / 16, (index) => ({ QTY: String(index) })) }),
  'wrong items': (size) => ({ lines: list(size / 16, (index) => ({ qty: `x${index}` })) }),
  'tiny wrong items': (size) => ({ stock: { bolts: list(size / 3, () => '') } }),
  'unknown keys': (size) => keyed(size / 12, (index) => `k${index}`, 1),
  'dotted keys': (size) => keyed(size / 22, (index) => `lines[${index}].qty`, 1),
  'long key': (size) => ({ either: { [fill('k', size / 2)]: list(size / 8, () => '2') } }),
  'one key respelled': (size) => ({
    ...keyed(size / 80, (index) => `${pad(index)}line.note`, {}),
    'line.note': keyed(size / 24, (index) => `k${index}`, 1),
  }),
};

function measure(work: () => unknown): number {
  const started = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(started);
  return (user + system) / 1000;
}

function checkGrowth(name: string, limit: number, patterns: Pattern[]): string[] {
  const results = patterns.map(([pattern, prepare]) => {
    const [small, large] = [prepare(limit / 10), prepare(limit)];
    // The least of several runs leaves out compiling and most garbage collection.
    let [time, base] = [Infinity, Infinity];
    for (let run = 0; run < 2 || (run < 5 && time / base > WORST_RATIO); run += 1) {
      time = Math.min(time, measure(large));
      base = Math.min(base, Math.max(measure(small), FLOOR_MS));
    }
    return { pattern, time, ratio: time / base };
  });
  const steepest = results.reduce((worst, next) => (next.ratio > worst.ratio ? next : worst));
  const slowest = results.reduce((worst, next) => (next.time > worst.time ? next : worst));
  if (steepest.ratio > WORST_RATIO) {
    console.error(`${name} grows faster than its input on ${steepest.pattern}.`);
    process.exitCode = 1;
  }
  return [
    name,
    String(limit),
    steepest.ratio.toFixed(1),
    steepest.pattern,
    slowest.time.toFixed(0),
    slowest.pattern,
  ];
}

process.env.SUREHAND_KEY_SECRET = 'a secret that is only for fuzzing the parsers';
const seed = Number(process.env.SEED ?? 2);
if (!Number.isSafeInteger(seed)) throw new Error('SEED must be a whole number.');
const only = process.argv[2] ?? '';
const rows: string[][] = [];

for (const target of targets.filter(({ name }) => name.includes(only))) {
  fuzzTarget(target, seed, INPUTS);
  const patterns = target.pieces.map((piece): Pattern => [
    JSON.stringify(piece),
    (size) => {
      // A match that fails at the very end is what makes a pattern backtrack.
      const text = `${fill(piece, size - 1)}x`;
      return () => target.run(text);
    },
  ]);
  rows.push(checkGrowth(target.name, target.limit, patterns));
}
if ('argument shapes'.includes(only)) {
  const patterns = Object.entries(shapes).map(([name, build]): Pattern => [
    name,
    (size) => {
      const input = build(size);
      return () => coerce(order, input);
    },
  ]);
  rows.push(checkGrowth('argument shapes', ARGUMENT_LIMIT, patterns));
}
if (rows.length === 0) throw new Error(`No parser has "${only}" in its name.`);

printTable(
  `Seed ${seed}, ${INPUTS} random inputs for each text parser. CPU time at the limit, and ÷ that at a tenth.`,
  [['', 'limit', 'worst ratio', 'on', 'worst ms', 'on'], ...rows],
);
