import { isFailure, noData, success, type Outcome } from '../../result/envelope.js';
import { isList, isRecord } from '../../values/json.js';
import { writeJson } from '../../values/write-json.js';
import { checkOptionNames } from '../definition/check-option-names.js';
import type { StepOptions } from '../definition/step.js';
import { hideSecrets } from '../invocation/hide-secrets.js';
import type { Invocation } from '../invocation/invocation.js';
import type { Order, StepShape } from '../protocol/step-orders.js';
import { stepKey } from './step-key.js';

// One effect of a step: what its options say, and what comes of calling them.

const UNDO_OPTIONS = ['run', 'find', 'idempotent', 'settleSeconds'];
const OPTIONS = [...UNDO_OPTIONS, 'undo', 'cancel', 'readOnly', 'watchSeconds'];
const DEFAULT_SETTLE_SECONDS = 300;
const LONGEST = { name: 100, settleSeconds: 86_400, watchSeconds: 366 * 86_400 };

// A read leaves nothing to be found, so it is tried again, and at last has failed.
const READ = { canFind: true, isIdempotent: true, settleMs: 0 };

/** The functions of one effect, each ready to be called. */
export interface Effector {
  run(): Promise<Outcome>;
  find?(): Promise<Outcome>;
  cancel?(): Promise<Outcome>;
}

/** Throws for options that could not be kept. */
export function describeStep(name: string, options: StepOptions): StepShape {
  if (typeof name !== 'string' || !name.trim() || name.length > LONGEST.name) {
    throw new Error(`A step needs a name of up to ${LONGEST.name} characters.`);
  }
  const owner = `The step "${name}"`;
  const readMs = (given: number, limit: 'settleSeconds' | 'watchSeconds'): number => {
    if (given >= 0 && given <= LONGEST[limit]) return given * 1000;
    throw new Error(`${owner} needs a ${limit} from 0 to ${LONGEST[limit]}.`);
  };
  const describe = (
    effect: Pick<StepOptions, 'idempotent' | 'settleSeconds'> & { run?: unknown; find?: unknown },
  ): StepShape['run'] => {
    if (typeof effect?.run !== 'function')
      throw new Error(`${owner} needs a run function, as does its undo.`);
    checkOptionNames(owner, effect, effect === options ? OPTIONS : UNDO_OPTIONS);
    const {
      find,
      idempotent,
      settleSeconds = options.settleSeconds ?? DEFAULT_SETTLE_SECONDS,
    } = effect;
    return {
      canFind: find !== undefined,
      isIdempotent: idempotent === true,
      settleMs: readMs(settleSeconds, 'settleSeconds'),
    };
  };
  const run = describe(options);
  if (options.readOnly) return { name, run: READ, canCancel: false, isRead: true };
  const { undo, cancel, watchSeconds } = options;
  if (!run.canFind && (cancel ?? watchSeconds))
    throw new Error(`${owner} needs find, for its cancel or watchSeconds.`);
  return {
    name,
    run,
    undo: undo && describe(typeof undo === 'function' ? { run: undo } : undo),
    canCancel: cancel !== undefined,
    watchMs: watchSeconds && readMs(watchSeconds, 'watchSeconds'),
  };
}

/** `result` is the step's, for its undo. */
export function openEffector(
  { context, secrets }: Invocation,
  { step: name, part }: Order,
  options: StepOptions,
  result: unknown,
): Effector {
  const key = stepKey(context.idempotencyKey, name, part);
  const undo = typeof options.undo === 'function' ? { run: options.undo } : options.undo;
  const own = options.readOnly
    ? { run: options.run.bind(options), find: () => undefined }
    : options;
  const effect: StepOptions =
    part === 'run'
      ? own
      : { run: () => undo?.run(result, key), find: undo?.find && (() => undo.find?.(key, result)) };

  const call = (verb: Order['verb']) => async (): Promise<Outcome> => {
    const outcome = readOutcome(await effect[verb]?.(key), verb);
    if (outcome.status === 'Pending' && !effect.find)
      throw new Error('A step that answers pending() needs find.');
    return hideSecrets(JSON.parse(writeJson(outcome)) as Outcome, secrets);
  };
  return {
    run: call('run'),
    find: effect.find && call('find'),
    cancel: effect.cancel && call('cancel'),
  };
}

/** A provider's own JSON may have a `status` too, so only the builders' whole shapes are not values. */
function readOutcome(value: unknown, verb: Order['verb']): Outcome {
  const { status, instructions } = isRecord(value) ? value : {};
  if (isFailure(value) || ((status === 'Pending' || status === 'Unknown') && isList(instructions)))
    return value as Outcome;
  if (value instanceof Error) throw value;
  if (typeof value === 'object' && Object.values(value ?? {}).some(isFailure)) {
    throw new Error('It gave a value with a failure inside, so it may be done in part.');
  }
  // `fetch` does not throw for an answer such as 500.
  if (isResponse(value) && !value.ok)
    throw new Error(`It gave a Response with the status ${value.status}.`);
  if (verb === 'run') return success(value);
  if (value === false || (isList(value) && value.length === 0)) {
    throw new Error(
      `${verb} gave ${JSON.stringify(value)}. For nothing, it must give undefined or null.`,
    );
  }
  return value === undefined || value === null ? noData() : success(value);
}

// To name the global would load all of `fetch`.
function isResponse(value: unknown): value is Response {
  return Object.prototype.toString.call(value) === '[object Response]';
}
