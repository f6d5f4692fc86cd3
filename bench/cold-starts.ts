import assert from 'node:assert';
import { withoutCache } from './build-contenders.js';
import {
  interleave,
  openSession,
  PEERS,
  SUREHAND,
  TOOLS,
  toToolUrls,
  type Contenders,
} from './contenders.js';
import { MESSAGES } from './model.js';
import { post, startOnDemand } from './start-function.js';
import { median, printTable, ratio, spread } from './statistics.js';

const AGENTS = { Surehand: SUREHAND, 'Without its cache': withoutCache(SUREHAND), ...PEERS };
const THINKING_MS = 800;

type Sample = { ms: number; mebibytes: number };

export async function measureColdStarts(contenders: Contenders, rounds: number): Promise<void> {
  const { model, start } = contenders;
  const startTools = () => Promise.all(TOOLS.map((name) => startOnDemand(() => start(name))));
  const warmTools = await startTools();
  const toolUrls = toToolUrls(warmTools);
  const opener = await start(SUREHAND, toolUrls);

  async function time(
    name: string,
    ask: (url: string) => Promise<void>,
    more = {},
  ): Promise<Sample> {
    const started = performance.now();
    const running = await start(name, more);
    try {
      await ask(running.url);
      return { ms: performance.now() - started, mebibytes: running.memory().peak };
    } catch (cause) {
      throw new Error(`${name} failed. ${running.errors()}`, { cause });
    } finally {
      await running.stop();
    }
  }

  async function firstTurn(name: string, text: string, tools = warmTools): Promise<Sample> {
    const takeTurn = await openSession(name, opener.url);
    const before = model.toolResults;
    const sample = await time(name, (url) => takeTurn(url, text), toToolUrls(tools));
    assert.equal(model.toolResults, before + 1, `${name} did not run its tool.`);
    return sample;
  }

  async function allCold(name: string, text: string): Promise<Sample> {
    const tools = await startTools();
    return firstTurn(name, text, tools).finally(() =>
      Promise.all(tools.map((tool) => tool.stop())),
    );
  }

  const firstAnswer = (name: string) =>
    time(name, async (url) => void (await post(url, { args: { city: 'Oslo' } })));
  try {
    const times = await compare(
      'Process start to first stored turn, with one call to a warm tool',
      AGENTS,
      rounds,
      (name) => firstTurn(name, MESSAGES.read),
    );
    const [fastest] = Object.keys(PEERS).sort(
      (first, second) => median(times[first]!) - median(times[second]!),
    );
    console.log(
      `  Surehand ÷ the fastest peer tuned by documented options (${fastest}): ${ratio(times.Surehand!, times[fastest!]!)}`,
    );
    await compare(
      'A tool without Firestore, start to first answer',
      {
        Surehand: 'getWeather',
        'Without its cache': withoutCache('getWeather'),
        'Empty function': 'empty',
      },
      rounds * 2,
      firstAnswer,
    );
    model.delayMs = THINKING_MS;
    const calls = { 'a read': MESSAGES.read, 'a side effect': MESSAGES.sideEffect };
    for (const [kind, text] of Object.entries(calls)) {
      await compare(
        `Everything cold, with ${kind}, the model answering in ${THINKING_MS} ms`,
        { Surehand: SUREHAND, 'AI SDK': PEERS['AI SDK'] },
        Math.ceil(rounds / 2),
        (name) => allCold(name, text),
      );
    }
  } finally {
    model.delayMs = 0;
    await Promise.all([opener, ...warmTools].map((running) => running.stop()));
  }
}

/** Prints a table with Surehand first, and gives the milliseconds of each round by label. */
async function compare(
  title: string,
  names: Record<string, string>,
  rounds: number,
  sample: (name: string) => Promise<Sample>,
): Promise<Record<string, number[]>> {
  const labels = Object.keys(names);
  const samples = await interleave(Object.values(names), { rounds, warmUp: 1 }, sample);
  const times = samples.map((taken) => taken.map(({ ms }) => ms));
  const bare = times[labels.indexOf('Without its cache')];
  const rows = labels.map((label, place) => [
    label,
    spread(times[place]!),
    place === 0 ? '' : ratio(times[0]!, times[place]!),
    bare && place > 1 ? ratio(bare, times[place]!) : '',
    median(samples[place]!.map(({ mebibytes }) => mebibytes)).toFixed(0),
  ]);
  printTable(`${title} (${rounds} rounds)`, [
    ['', 'ms', 'Surehand ÷ this', bare ? 'without its cache' : '', 'peak MiB'],
    ...rows,
  ]);
  return Object.fromEntries(labels.map((label, place) => [label, times[place]!]));
}
