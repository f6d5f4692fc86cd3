import { inspect } from 'node:util';
import type { Defer, Environment, Service } from './service.js';

// With these, Google's clients ask neither a metadata server nor gcloud.
const OFFLINE = { METADATA_SERVER_DETECTION: 'none', GOOGLE_CLOUD_PROJECT: 'demo-surehand' };

export interface Outcome {
  title: string;
  /** Why, if the whole service was. */
  skipped?: string;
  /** Why it could not be used. */
  fault?: string;
  met?: string;
  results?: { assumption: string; status: 'held' | 'FAILED' | 'skipped' }[];
  leftBehind?: string[];
}

/** Tries a service's assumptions one by one, and then undoes all that they left. It never throws. */
export async function checkService(service: Service<unknown>, options): Promise<Outcome> {
  const { isLive, id, signal, print } = options;
  const outcome: Outcome = { title: service.title, results: [], leftBehind: [] };
  const deferred = [];
  const defer: Defer = (what, undo) => void deferred.unshift({ what, undo });
  let environment = options.environment;

  async function judge(assumption, client) {
    if (signal.aborted) return ['skipped', 'The run was stopped.'];
    if (!isLive && service.realOnly?.includes(assumption))
      return ['skipped', 'Only the real service can show this.'];
    try {
      await within(environment, () => service.assumptions[assumption](client));
      return ['held'];
    } catch (error) {
      return signal.aborted ? ['skipped', 'The run was stopped.'] : ['FAILED', explain(error)];
    }
  }

  try {
    let met = 'the real service';
    if (!isLive) {
      const standIn = await service.standIn(defer, environment);
      if ('missing' in standIn) return { ...outcome, skipped: standIn.missing };
      met = standIn.met;
      // Nothing of the caller's is passed on, so no key, login or address of theirs can be used.
      environment = { ...OFFLINE, ...standIn.environment };
    }
    print(`\n${service.title}, against ${met}`);
    const client = await within(environment, () => service.open({ id, signal, defer }));
    outcome.met = met;
    for (const assumption of Object.keys(service.assumptions)) {
      const [status, detail] = await judge(assumption, client);
      outcome.results.push({ assumption, status });
      print(`  ${status.padEnd(8)}${assumption}`);
      if (detail) print(detail.replace(/^/gm, ' '.repeat(12)));
    }
  } catch (error) {
    if (signal.aborted) outcome.skipped = 'the run was stopped';
    else outcome.fault = explain(error);
  } finally {
    for (const { what, undo } of deferred) {
      await within(environment, undo).catch((error) =>
        outcome.leftBehind.push(`${what} (${explain(error)})`),
      );
    }
  }
  return outcome;
}

/** The product's clients read their settings from the process. */
async function within(environment: Environment, work) {
  const before = process.env;
  process.env = { ...environment };
  try {
    return await work();
  } finally {
    process.env = before;
  }
}

function explain(error) {
  if (error.name !== 'AssertionError' || !error.showDiff) return error.message;
  const show = (value) => inspect(value, { depth: 5, maxStringLength: 500, maxArrayLength: 20 });
  return `Expected: ${show(error.expected)}\nReceived: ${show(error.actual)}`;
}
