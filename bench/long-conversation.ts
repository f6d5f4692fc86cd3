import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { backendAuth, defineAgent } from 'surehand/agent';
import { createFirestoreStore, type Store } from 'surehand/store';
import { MESSAGES, type Model } from './model.js';
import { post } from './start-function.js';
import { median, printTable } from './statistics.js';
import benchAgent from './surehand/functions/agent.js';

// The window moves every ten turns, so each figure covers two such cycles.
const SPAN = 20;

/** Counts what a store is asked. Requests that overlap are one round trip. */
function meter(store: Store) {
  const counts = { reads: 0, writes: 0, trips: 0 };
  let underWay = 0;
  function track<Result>(work: Promise<Result>): Promise<Result> {
    if (underWay++ === 0) counts.trips++;
    return work.finally(() => underWay--);
  }
  const metered: Store = {
    getMany: (refs) => (
      (counts.reads += refs.length),
      refs.length > 0 ? track(store.getMany(refs)) : Promise.resolve([])
    ),
    commit: (writes) => ((counts.writes += writes.length), track(store.commit(writes))),
    async query(collection, query) {
      const found = await track(store.query(collection, query));
      // Firestore charges one read for a query that finds nothing.
      counts.reads += Math.max(1, found.length);
      return found;
    },
  };
  return { counts, metered };
}

export async function measureConversation(model: Model, emulatorHost: string): Promise<void> {
  const { counts, metered: store } = meter(
    createFirestoreStore({ projectId: 'demo-bench', emulatorHost }),
  );
  const gemini = { apiKey: 'bench', httpOptions: { baseUrl: model.url } };
  const newInstance = () =>
    defineAgent({ ...benchAgent.options, store, gemini, authenticate: backendAuth() });
  let instance = newInstance();
  const server = createServer((request, response) => void instance.handler(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/sessions`;
  const { log } = console;
  const { now } = Date;
  let skipped = 0;
  // Each turn is taken to come a second after the last, which keeps the user within the rate limit.
  Date.now = () => now() + skipped;
  console.log = () => {};

  async function turn(sessionId: unknown, text: string) {
    Object.assign(counts, { reads: 0, writes: 0, trips: 0 });
    skipped += 1000;
    const started = performance.now();
    await post(`${url}/${sessionId}/messages`, { text });
    return { ...counts, ms: performance.now() - started, prompt: model.promptCharacters };
  }

  const [short, long] = [(await post(url, {})).sessionId, (await post(url, {})).sessionId];
  const costs = [];
  for (const text of [MESSAGES.noTool, MESSAGES.read, MESSAGES.sideEffect])
    costs.push(await turn(short, text));
  for (let count = 3; count < 100 - SPAN / 2; count++) await turn(short, MESSAGES.read);
  for (let count = 0; count < 1000 - SPAN / 2; count++) await turn(long, MESSAGES.read);
  const samples = { early: [] as typeof costs, late: [] as typeof costs };
  for (let count = 0; count < SPAN; count++) {
    // An instance that has never seen the session reads the most.
    instance = newInstance();
    samples.early.push(await turn(short, MESSAGES.read));
    samples.late.push(await turn(long, MESSAGES.read));
  }
  Date.now = now;
  console.log = log;
  server.close().closeAllConnections();

  const kinds = ['No tool', 'A read-only tool', 'A side effect'];
  printTable('A warm turn', [
    ['', 'round trips', 'reads', 'writes'],
    ...costs.map(({ trips, reads, writes }, index) => [
      kinds[index]!,
      ...[trips, reads, writes].map(String),
    ]),
  ]);
  const most = (values: number[]): number => Math.max(...values);
  const measures = [
    ['Documents read', 'reads', median],
    ['Documents read, at most', 'reads', most],
    ['Prompt characters', 'prompt', median],
    ['Milliseconds', 'ms', median],
  ] as const;
  const rows = measures.map(([label, key, summarize]) => {
    const [early, late] = [samples.early, samples.late].map((taken) =>
      summarize(taken.map((sample) => sample[key])),
    ) as [number, number];
    return [label, early.toFixed(0), late.toFixed(0), (late / early).toFixed(2)];
  });
  printTable(`On an instance new to the session (${SPAN} turns each)`, [
    ['', 'turn 100', 'turn 1,000', 'ratio'],
    ...rows,
  ]);
}
