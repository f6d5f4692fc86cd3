import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { buildContenders } from './build-contenders.js';
import { REPLY, type Model } from './model.js';
import { post, startFunction, startOnDemand } from './start-function.js';
import { median, printTable, ratio, spread } from './statistics.js';

const AGENTS = { Surehand: 'agent', 'AI SDK': 'ai-sdk', ADK: 'adk', Genkit: 'genkit' };

type Sample = { ms: number; mebibytes: number };

export async function measureColdStarts(
  model: Model,
  emulatorHost: string,
  rounds: number,
): Promise<void> {
  const folders = await buildContenders();
  const env = {
    NODE_ENV: 'production',
    METADATA_SERVER_DETECTION: 'none',
    GOOGLE_CLOUD_PROJECT: 'demo-bench',
    FIRESTORE_EMULATOR_HOST: emulatorHost,
    GEMINI_API_KEY: 'bench',
    GOOGLE_GEMINI_BASE_URL: model.url,
    SUREHAND_VAULT_SECRET: randomUUID(),
  };
  const start = (name: string, more = {}) => startFunction(folders[name]!, { ...env, ...more });
  const startTools = () =>
    Promise.all(['getWeather', 'saveNote'].map((name) => startOnDemand(() => start(name))));
  const toUrls = (tools: { url: string }[]) => ({
    SUREHAND_URL_GET_WEATHER: tools[0]!.url,
    SUREHAND_URL_SAVE_NOTE: tools[1]!.url,
  });

  const warmTools = await startTools();
  // It opens Surehand's sessions beforehand. The peers need no such request.
  const opener = await start('agent', toUrls(warmTools));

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

  async function firstTurn(name: string, tools = warmTools): Promise<Sample> {
    const sessionId =
      name === 'agent' ? (await post(`${opener.url}/sessions`, {})).sessionId : randomUUID();
    const path = name === 'agent' ? `/sessions/${sessionId}/messages` : '/';
    const before = model.toolResults;
    async function ask(url: string): Promise<void> {
      assert.equal((await post(url + path, { sessionId, text: 'Weather?' })).reply, REPLY);
      assert.equal(model.toolResults, before + 1, `${name} did not run its tool.`);
    }
    return time(name, ask, toUrls(tools));
  }

  async function allCold(name: string): Promise<Sample> {
    const tools = await startTools();
    return firstTurn(name, tools).finally(() => Promise.all(tools.map((tool) => tool.stop())));
  }

  const firstAnswer = (name: string) =>
    time(name, async (url) => void (await post(url, { args: { city: 'Oslo' } })));
  try {
    await compare(
      'Process start to first stored turn, with one call to a warm tool',
      AGENTS,
      rounds,
      firstTurn,
    );
    await compare(
      'A tool without Firestore, start to first answer',
      { Surehand: 'getWeather', 'Empty function': 'empty' },
      rounds * 2,
      firstAnswer,
    );
    model.delayMs = 800;
    await compare(
      'Everything cold, one tool call, the model answering in 800 ms',
      { Surehand: 'agent', 'AI SDK': 'ai-sdk' },
      Math.ceil(rounds / 2),
      allCold,
    );
  } finally {
    model.delayMs = 0;
    await Promise.all([opener, ...warmTools].map((running) => running.stop()));
  }
}

/** Contenders take turns within each round, in rotating order. Two rounds first warm the emulator. */
async function compare(
  title: string,
  contenders: Record<string, string>,
  rounds: number,
  sample: (name: string) => Promise<Sample>,
): Promise<void> {
  const entries = Object.entries(contenders).map(([label, name]) => ({
    label,
    name,
    ms: [] as number[],
    mebibytes: [] as number[],
  }));
  for (let round = -2; round < rounds; round++) {
    for (const place of entries.keys()) {
      const entry = entries.at((place + round) % entries.length)!;
      const { ms, mebibytes } = await sample(entry.name);
      if (round < 0) continue;
      entry.ms.push(ms);
      entry.mebibytes.push(mebibytes);
    }
  }
  const rows = entries.map(({ label, ms, mebibytes }, place) => [
    label,
    spread(ms),
    place === 0 ? '' : ratio(entries[0]!.ms, ms),
    median(mebibytes).toFixed(0),
  ]);
  printTable(`${title} (${rounds} rounds)`, [['', 'ms', 'Surehand ÷ this', 'peak MiB'], ...rows]);
}
