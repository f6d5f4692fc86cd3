import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { openDatabase } from '../../../shared/agent/storage/database.js';
import { NEVER } from '../../../shared/agent/storage/waiting-documents.js';
import { createClient } from '../../../shared/client/index.js';
import type { Store } from '../../../shared/store/store.js';
import { startGeminiServer } from '../../../shared/testing/gemini-server.js';
import { createDraw } from '../create-draw.js';
import { Journal } from '../journal.js';
import { findProcesses, killProcesses } from '../kill-processes.js';
import { openStack } from '../open-stack.js';
import { readAll } from '../read-all.js';
import type { Evidence } from './audit-orders.js';
import { connectStaff, placeOrder, planOrders, playStaff, type Order } from './drive-orders.js';
import { startService, type Service } from './start-service.js';

const project = fileURLToPath(new URL('.', import.meta.url));
// Users come at their own pace. A pool would soon hold only those who wait out a dead agent's lease.
const ARRIVAL_MS = 250;
const LONGEST_LIFE_MS = 4000;
const VICTIMS = [['agent'], ['placeOrder'], ['agent', 'placeOrder']];
// A turn counts as dead after 90 s, and the sweep, once a minute, finds what is a minute overdue.
const PATIENCE_MS = 360_000;
// Longer than an attempt counts as running, or a question lasts.
const SOON_MS = 20_000;

interface Options {
  count: number;
  seed: number;
  emulatorHost?: string;
  /** Spares a test the sweep's minutes, by a restart, which sweeps at once, and by `bringBack`. */
  hurries?: boolean;
}

/** Places orders on built functions while it kills them, and gives what an audit needs. */
export async function runOrders({ count, seed, emulatorHost, hurries }: Options) {
  const orders = planOrders(count, seed);
  const journal = new Journal();
  const service = await startService(seed, journal);
  const model = await startGeminiServer(({ body: { contents } }) => {
    if (contents.length > 1) return { parts: [{ text: 'Done.' }] };
    const args = JSON.parse(contents[0]!.parts![0]!.text!);
    return { parts: [{ functionCall: { name: 'placeOrder', args } }] };
  });
  const setting = { project, modelUrl: model.url, emulatorHost, env: { SERVICE_URL: service.url } };
  const opened = await openStack(setting);
  let { stack } = opened;
  const findAgent = () => `${stack.url}/agent`;
  const closing = new AbortController();
  const staff = playStaff(orders, findAgent, closing.signal);
  try {
    await findProcesses(stack.url, []);
    const arriving = AbortSignal.timeout(count * ARRIVAL_MS);
    await Promise.all([
      killAtRandom(stack.url, { seed, service, journal, signal: arriving }),
      ...orders.map(async (order, index) => {
        await sleep(index * ARRIVAL_MS);
        await placeOrder(order, findAgent(), journal).catch((error) =>
          journal.wrongAnswers.push(`${error}`),
        );
      }),
    ]);
    if (hurries) {
      await stack.stop();
      ({ stack } = await openStack({ ...setting, data: stack.data }));
      await bringBack(orders, opened.store, findAgent());
    }
    const unfinished = await waitForRest(opened.store, service);
    for (const order of orders) await readReceipt(order, findAgent());
    const inbox = await readInbox(findAgent());
    const evidence: Evidence = { orders, books: service.books, inbox, unfinished };
    return { evidence, journal };
  } finally {
    closing.abort();
    await staff;
    await stack.stop();
    await model.close();
    service.close();
  }
}

/** Kills each of `VICTIMS` at least once, and goes on until `signal` aborts. */
async function killAtRandom(
  stackUrl: string,
  options: { seed: number; service: Service; journal: Journal; signal: AbortSignal },
) {
  const { seed, service, journal, signal } = options;
  const draw = createDraw(seed);
  for (let round = 0; round < VICTIMS.length || !signal.aborted; round++) {
    const victims = await findProcesses(stackUrl, VICTIMS[round % VICTIMS.length]!);
    await sleep(draw('life', round) % LONGEST_LIFE_MS);
    // Every other kill waits for a step, so that a short run has one too.
    while (round % 2 === 0 && service.busy.writes === 0 && !signal.aborted) await sleep(5);
    const { writes } = service.busy;
    journal.count('kills: moments');
    journal.count('kills: moments during a step or undo', Math.min(writes, 1));
    journal.count('kills: writes under way', writes);
    await killProcesses(victims, journal);
  }
}

/** A turn that died just before it sent its action is given 90 s, unless its user writes again. */
async function bringBack(orders: Order[], store: Store, url: string) {
  const soon = new Date(Date.now() + SOON_MS);
  for (const { data } of await readAll(store, openDatabase(store).actions)) {
    if (data.dueAt < soon) continue;
    const { id } = orders.find(({ sessionId }) => sessionId === data.sessionId)!;
    await createClient({ url, userId: id }).session(data.sessionId).queue('Any news?');
  }
}

/** An action is deleted once it has been told. Only one that is stuck is never due. */
async function waitForRest(store: Store, service: Service) {
  const { actions } = openDatabase(store);
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(500)) {
    const left = (await readAll(store, actions)).map(({ data }) => data);
    const isBusy = service.busy.writes + service.busy.late > 0;
    const isAtRest = !isBusy && left.every(({ dueAt }) => dueAt >= NEVER);
    if (isAtRest || Date.now() > deadline) return left.map(({ sessionId }) => sessionId);
  }
}

async function readReceipt(order: Order, url: string) {
  if (!order.sessionId) return;
  const { messages } = await createClient({ url, userId: order.id })
    .session(order.sessionId)
    .read();
  order.receipt = messages.flatMap(({ receipts = [] }) => receipts).at(-1);
}

async function readInbox(url: string, cursor?: string): Promise<Evidence['inbox']> {
  const { items, nextCursor } = await connectStaff(url).listInbox({ cursor });
  return nextCursor ? [...items, ...(await readInbox(url, nextCursor))] : items;
}
