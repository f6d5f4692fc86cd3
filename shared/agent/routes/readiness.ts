import { sendJson, type Exchange } from '../../http/create-handler.js';
import { HttpProblem } from '../../http/problem.js';
import type { Runtime } from '../runtime.js';

// Anyone who can reach the agent may ask, so one check serves all who ask within this time.
const REUSE_MS = 5000;
const TIMEOUT_MS = 20_000;

const checks = new WeakMap<Runtime, { startedAt: number; unreached: Promise<string[]> }>();

/** Whether the agent's own account can reach its store and each tool. A deploy waits for this. */
export async function answerReadiness(
  runtime: Runtime,
  { response, log }: Exchange,
): Promise<void> {
  let check = checks.get(runtime);
  if (!check || Date.now() - check.startedAt > REUSE_MS) {
    check = { startedAt: Date.now(), unreached: findUnreached(runtime, log) };
    checks.set(runtime, check);
  }
  const unreached = await check.unreached;
  if (unreached.length > 0)
    throw new HttpProblem(503, 'not_ready', `The agent cannot reach ${unreached.join(', ')}.`);
  sendJson(response, 200, { status: 'ok' });
}

async function findUnreached(
  { storage, options }: Runtime,
  log: Exchange['log'],
): Promise<string[]> {
  const probe = (name: string, attempt?: Promise<unknown>): Promise<string[]> =>
    Promise.resolve(attempt).then(
      () => [],
      (error: unknown) => (log.warn(`The agent cannot reach ${name}`, { error }), [name]),
    );
  const found = await Promise.all([
    probe('Firestore', storage.database.users.get('nobody')),
    ...options.tools.map((tool) =>
      probe(tool.manifest.name, tool.fetchManifest?.(AbortSignal.timeout(TIMEOUT_MS))),
    ),
  ]);
  return found.flat();
}
