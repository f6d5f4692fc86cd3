import { createHash, timingSafeEqual } from 'node:crypto';
import type { HttpExchange } from '../../http/create-handler.js';
import { HttpProblem } from '../../http/problem.js';
import { checkAppStore, quoteError } from '../../http/store-check.js';
import { probeStore } from '../../store/probe-store.js';
import { probeQueue } from '../jobs/probe-queue.js';
import type { Gemini } from '../model/gemini.js';
import type { Scheduler } from '../schedule/scheduler.js';
import type { Storage } from '../sessions/storage.js';
import type { Settings } from '../settings.js';
import type { Database } from '../storage/database.js';
import { HEALTH_KEY_HEADER, HEALTH_KEY_VARIABLE } from './health-key.js';
import { probeBucket, probeGemini, probeToolStore } from './probe-services.js';
import { respond, type RouteReply } from './route.js';

// Anyone who can reach the agent may ask, so one check serves all who ask within this time.
const REUSE_MS = 5000;
const TIMEOUT_MS = 20_000;

type Probe = [name: string, attempt: () => Promise<unknown> | undefined];
type Failure = { name: string; error: unknown };

/**
 * Whether the agent's own account can reach its store and each tool. A deploy shows its key, and
 * then Gemini, the queue, the bucket, indexes and tools' stores are tried too, and causes are told.
 */
export function createReadiness(
  storage: Storage,
  gemini: Gemini,
  scheduler: Scheduler,
  settings: Settings,
): (exchange: HttpExchange) => Promise<void> {
  let shared: { startedAt: number; failures: Promise<Failure[]> } | undefined;
  return (exchange) =>
    respond<'GET /ready'>(exchange, async () => {
      const { request, log } = exchange;
      if (isHealthKey(request.headers[HEALTH_KEY_HEADER])) {
        return answer(
          await tryAll(listFullProbes(storage, gemini, scheduler, settings), log),
          true,
        );
      }
      if (!shared || Date.now() - shared.startedAt > REUSE_MS) {
        shared = {
          startedAt: Date.now(),
          failures: tryAll(listProbes(storage.database, settings), log),
        };
      }
      return answer(await shared.failures, false);
    });
}

function answer(failures: Failure[], inFull: boolean): RouteReply<'GET /ready'> {
  if (failures.length === 0) return { status: 200, body: { status: 'ok' } };

  const lasting = failures.find(
    ({ name, error }) => name === 'Gemini' && error instanceof HttpProblem,
  );
  if (lasting) throw lasting.error;
  const summary = `The agent cannot reach ${failures.map(({ name }) => name).join(', ')}.`;
  const causes = inFull ? failures.map(({ name, error }) => `${name}: ${quoteError(error)}`) : [];
  throw new HttpProblem(503, 'not_ready', [summary, ...causes].join('\n'));
}

function isHealthKey(given: unknown): boolean {
  const key = process.env[HEALTH_KEY_VARIABLE];
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return !!key && typeof given === 'string' && timingSafeEqual(hash(given), hash(key));
}

function listProbes({ users }: Database, options: Settings): Probe[] {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return [
    ['Firestore', () => users.get('nobody')],
    ...options.tools.map((tool): Probe => [tool.manifest.name, () => tool.fetchManifest?.(signal)]),
  ];
}

function listFullProbes(
  { database, bucket }: Storage,
  gemini: Gemini,
  scheduler: Scheduler,
  options: Settings,
): Probe[] {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return [
    ['Gemini', () => probeGemini(gemini, signal)],
    ['Firestore', () => probeStore(database.store, 'conversations')],
    ['itself through its queue', () => probeQueue(database, scheduler, signal)],
    ['its bucket', () => options.files && probeBucket(bucket)],
    ["the app's database", checkAppStore],
    ...options.tools.map((tool): Probe => {
      const { name } = tool.manifest;
      const home = tool.toolset?.name ?? name;
      // The tools of a toolset share one store, so the first answers for all.
      const isFirst = !tool.toolset || tool.toolset.tools[0]?.manifest.name === name;
      const probeOwnStore = (): Promise<void> | undefined =>
        isFirst ? probeToolStore(home, signal) : undefined;
      return [name, () => tool.fetchManifest?.(signal).then(probeOwnStore)];
    }),
  ];
}

async function tryAll(probes: Probe[], log: HttpExchange['log']): Promise<Failure[]> {
  const found = await Promise.all(
    probes.map(async ([name, attempt]): Promise<Failure[]> => {
      try {
        await attempt();
        return [];
      } catch (error) {
        // Gemini's whole error can hold the API key.
        log.warn(`The agent cannot reach ${name}`, {
          error: name === 'Gemini' ? quoteError(error) : error,
        });
        return [{ name, error }];
      }
    }),
  );
  return found.flat();
}
