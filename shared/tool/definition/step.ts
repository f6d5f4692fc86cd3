import type { Failure, Pending, UnknownOutcome } from '../../result/envelope.js';
import type { Awaitable } from './tool-definition.js';
import type { AsJson } from './tool-types.js';

/** What a step's function gives when it has no result. */
type NoResult = Failure | Pending | UnknownOutcome;

type StepResult<Ran, Found> = AsJson<
  Exclude<Ran, NoResult> | Exclude<Found, NoResult | null | undefined>
>;

interface Undo<Result> {
  run(result: Result, key: string): unknown;
  /** It gets the undo's own key, and the step's result. */
  find?(key: string, result: Result): unknown;
  idempotent?: boolean;
  settleSeconds?: number;
}

export interface StepOptions<Ran = unknown, Found = unknown> {
  /** Gives a value if it is done, a `failure` if it certainly is not, or `pending()`. A throw leaves it in doubt. */
  run(key: string): Awaitable<Ran>;
  /** Looks the effect up, and answers as `run` does, or with `undefined` or `null` for nothing. If it cannot look, it throws. */
  find?(key: string): Awaitable<Found>;
  /** Reverses it, if a later step or the handler fails. */
  undo?: Undo<StepResult<Ran, Found>>['run'] | Undo<StepResult<Ran, Found>>;
  /** Calls off a pending step, and answers as `find` does. */
  cancel?: (key: string) => unknown;
  /** `run` may be run again under the same key. */
  idempotent?: boolean;
  /** It only reads, so that the handler gets the same answer each time. There is nothing to undo. */
  readOnly?: boolean;
  /** How long an attempt may take to show in `find`, before the step is run again. 300 by default. */
  settleSeconds?: number;
  /** How long after the action is done `find` may still report a `failure`, which undoes the rest. */
  watchSeconds?: number;
}

/**
 * Makes one effect, at most once. The handler is run from its top for each step, and a step that is
 * done gives its stored result at once. So it must have no effect outside its steps.
 *
 * @example
 * const slot = await step('hold the slot', {
 *   run: (key) => carrier.hold(day, key),
 *   find: (key) => carrier.findHold(key),
 *   undo: (slot) => carrier.release(slot.id),
 * });
 */
export type Step = <Ran, Found = Ran | NoResult | null | undefined>(
  name: string,
  options: StepOptions<Ran, Found>,
) => Promise<StepResult<Ran, Found>>;
