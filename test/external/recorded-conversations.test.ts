import { describe, expect, test } from 'vitest';
import { findRaces } from './replay/find-races.js';
import { readRecordings } from './replay/read-recordings.js';
import { replayRecording } from './replay/replay-recording.js';

const recordings = readRecordings();

describe.each([
  ['as recorded', { stream: false, confirmWrites: false }],
  ['streamed, with every write approved first', { stream: true, confirmWrites: true }],
])('%s', (_, options) => {
  test.each(recordings.map((each) => [each.title, each] as const))('%s', async (_, recording) => {
    expect(await replayRecording(recording, options)).toEqual({
      racingWrites: [],
      lostText: [],
      wrongCuts: [],
      wrongRuns: [],
    });
  });
});

test('the recordings have batched writes, text beside calls and a turn over the step limit', () => {
  const writers = recordings.flatMap(({ tools }) => tools.filter(({ writes }) => writes));
  const names = new Set(writers.map(({ name }) => name));
  const exchanges = recordings.flatMap((recording) => recording.exchanges);
  const steps = exchanges.flatMap((exchange) => exchange.steps);
  expect({
    batched: steps.some(({ calls = [] }) => calls.filter(({ name }) => names.has(name)).length > 1),
    beside: steps.some(({ model, calls }) => model && calls),
    long: exchanges.some((exchange) => exchange.steps.filter(({ calls }) => calls).length > 20),
  }).toEqual({ batched: true, beside: true, long: true });
});

test.each([
  ['two writes in order', [true, 1, 2], [true, 3, 4], 0],
  ['two reads together', [false, 1, 3], [false, 2, 4], 0],
  ['two writes together', [true, 1, 3], [true, 2, 4], 1],
  ['two writes out of order', [true, 3, 4], [true, 1, 2], 1],
  ['a read during a write', [true, 1, 4], [false, 2, 3], 1],
])('counts the races of %s', (_, first, second, races) => {
  const calls = [first, second].map(([writes, began, ended]) => ({ writes, began, ended }));
  expect(findRaces(calls)).toHaveLength(races);
});
