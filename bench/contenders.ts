import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { buildContenders } from './build-contenders.js';
import { REPLY, type Model } from './model.js';
import { post, startFunction, type StartOptions } from './start-function.js';

export const SUREHAND = 'agent';
export const TOOLS = ['getWeather', 'saveNote'];
/** Each is tuned as far as its documented options go. */
export const PEERS = {
  'AI SDK': 'ai-sdk',
  'AI SDK, over gRPC': 'ai-sdk over gRPC',
  ADK: 'adk',
  Genkit: 'genkit',
};

export type Contenders = Awaited<ReturnType<typeof prepareContenders>>;

export function writeEnvironment(modelUrl: string, emulatorHost: string): NodeJS.ProcessEnv {
  return {
    NODE_ENV: 'production',
    METADATA_SERVER_DETECTION: 'none',
    GOOGLE_CLOUD_PROJECT: 'demo-bench',
    FIRESTORE_EMULATOR_HOST: emulatorHost,
    GEMINI_API_KEY: 'bench',
    GOOGLE_GEMINI_BASE_URL: modelUrl,
    SUREHAND_VAULT_SECRET: randomUUID(),
  };
}

/** Builds every function, and starts each by name with the same model and emulator. */
export async function prepareContenders(model: Model, emulatorHost: string) {
  const folders = await buildContenders();
  const env = writeEnvironment(model.url, emulatorHost);
  return {
    model,
    emulatorHost,
    start: (name: string, more: NodeJS.ProcessEnv = {}, options?: StartOptions) =>
      startFunction(
        folders[name.replace(' over gRPC', '')]!,
        { ...env, ...(name.endsWith('gRPC') && { OVER_GRPC: '1' }), ...more },
        options,
      ),
  };
}

/** Tells Surehand's agent where the tools are, given in the order of `TOOLS`. */
export function toToolUrls(tools: { url: string }[]): NodeJS.ProcessEnv {
  return { SUREHAND_URL_GET_WEATHER: tools[0]!.url, SUREHAND_URL_SAVE_NOTE: tools[1]!.url };
}

/**
 * Opens a session for a new user, and gives a function that takes a turn in it. Only Surehand
 * needs a request for that, which goes to `surehandUrl`.
 */
export async function openSession(name: string, surehandUrl: string) {
  const userId = randomUUID();
  const isOurs = name.startsWith(SUREHAND);
  const { sessionId } = isOurs
    ? await post(`${surehandUrl}/sessions`, {}, userId)
    : { sessionId: userId };
  const path = isOurs ? `/sessions/${sessionId}/messages` : '/';
  return async (url: string, text: string): Promise<void> =>
    assert.equal(
      (await post(url + path, isOurs ? { text } : { sessionId, text }, userId)).reply,
      REPLY,
    );
}

/** Contenders take turns within each round, in rotating order. The warm-up's samples are dropped. */
export async function interleave<Sample>(
  names: string[],
  { rounds, warmUp }: { rounds: number; warmUp: number },
  sample: (name: string) => Promise<Sample>,
): Promise<Sample[][]> {
  const samples = names.map((): Sample[] => []);
  for (let round = -warmUp; round < rounds; round++) {
    for (const place of names.keys()) {
      const index = (place + round + warmUp) % names.length;
      const taken = await sample(names[index]!);
      if (round >= 0) samples[index]!.push(taken);
    }
  }
  return samples;
}
