import { coerceArgs } from 'surehand';
import { expect, test } from 'vitest';
import { readRecordings } from './replay/read-recordings.js';

/** Each step's calls, with the tool that each one names. */
const steps = readRecordings().flatMap(({ tools, exchanges }) =>
  exchanges
    .flatMap(({ steps }) => steps)
    .map(({ calls = [] }) =>
      calls.map((call) => ({ ...call, tool: tools.find(({ name }) => name === call.name) })),
    ),
);
const writesByStep = steps.map((calls) => calls.filter(({ tool }) => tool.writes));

test('no recorded call needs a repair, or is refused for its arguments', () => {
  const readings = steps.flat().map(({ tool, args }) => coerceArgs(tool.parameters, args));
  expect(readings).not.toEqual([]);
  expect(readings.filter(({ ok, repairs }) => !ok || repairs.length > 0)).toEqual([]);
});

test('the counts in docs/rules.md are those of the recordings', () => {
  const writes = writesByStep.flat();
  const ordersByStep = writesByStep.map((calls) =>
    calls.flatMap(({ args }) => args.order_id ?? []),
  );
  expect({
    calls: steps.flat().length,
    writes: writes.length,
    refusedWrites: writes.filter(({ error }) => error).length,
    stepsThatWriteAnOrderTwice: ordersByStep.filter((ids) => new Set(ids).size < ids.length).length,
  }).toEqual({ calls: 1979, writes: 434, refusedWrites: 28, stepsThatWriteAnOrderTwice: 8 });
});
