// The handler of a tool with steps. It takes those that are deployed when a request arrives.
import { failure, pending, unknownOutcome } from '../../../shared/index.js';
import { SETTLE_MARGIN_MS, STAFF_MS } from '../world/settings.js';
import { InjectedError } from '../world/world.js';

/** As `TRAITS`, for each step. */
export const STEP_TRAITS = {
  readOnly: { chance: 0.15, isFixed: true },
  find: { chance: 0.7, unless: 'readOnly' },
  idempotent: { chance: 0.35, unless: 'readOnly' },
  pending: { chance: 0.3, needs: 'find' },
  cancel: { chance: 0.6, needs: 'pending' },
  watch: { chance: 0.25, needs: 'find' },
  undo: { chance: 0.85, unless: 'readOnly' },
  undoFind: { chance: 0.6, needs: 'undo' },
  undoIdempotent: { chance: 0.35, needs: 'undo' },
  undoPending: { chance: 0.25, needs: 'undoFind' },
  undoFails: { chance: 0.12, needs: 'undo', isFixed: true },
  /** Its provider may be late by minutes, and not by seconds. */
  settlesSlowly: { chance: 0.2, isFixed: true },
};

const WATCH_SECONDS = 86_400;

/** `take` is the context's `step`. `finish` makes the handler's success. */
export async function takeSteps(take, { amount, account, fee }, claims, finish) {
  const { world, app, visit } = claims;
  const { action } = visit;
  const steps = (action.steps = app.stepsByName.get(visit.tool));
  action.isRefused ??= world.random.chance(0.15);
  // A bug, which outlasts the faults.
  action.breaksAt ??=
    world.strikes('handler keeps throwing', visit.tool) && world.random.between(1, steps.length);
  const throwsAt = world.strikes('handler throws', visit.tool)
    ? world.random.between(0, steps.length)
    : action.breaksAt;
  function mayThrow(place: number) {
    if (place !== throwsAt) return;
    action.throws++;
    throw new InjectedError('a handler threw');
  }

  const results = {};
  for (const [place, step] of steps.entries()) {
    mayThrow(place);
    const facts = { step, amount, account, fee, earlier: { ...results } };
    results[step.name] = await take(step.name, describeStep(facts, claims));
  }
  mayThrow(steps.length);
  if (action.isRefused)
    return failure('refused', 'It came to nothing.', { receipt: visit.receipt });
  action.wholes.push(steps.filter(({ readOnly }) => !readOnly).map(({ name }) => name));
  return finish();
}

function describeStep(facts, { world, app: { provider, fees }, visit: { action } }) {
  const { step, amount } = facts;
  // The rules that it has to keep are those under which its handler was let in.
  const visit = action.attempts.at(-1);
  const settleSeconds = step.settlesSlowly ? undefined : 20;
  const lateMs = (settleSeconds ?? 300) * 1000 - SETTLE_MARGIN_MS;
  const expiresInSeconds = visit.traits.impatient ? STAFF_MS / 1000 : undefined;

  function report(effect) {
    if (!effect) return undefined;
    const { receipt } = visit;
    if (world.clock.now < effect.endsAt) return pending({ receipt, expiresInSeconds });
    // A step is watched only once its action is done.
    if (effect.reversedAt && action.wholes.length > 0) effect.seenReversedAt ??= world.clock.now;
    const hasFailed = effect.fails || effect.reversedAt;
    return hasFailed ? failure('failed', 'It failed.', { receipt }) : { id: effect.reference };
  }

  async function send(reference: string, manner) {
    // Once a step has begun, this must change nothing.
    if (world.strikes('fee changes', visit.tool)) fees.set(amount, (fees.get(amount) ?? 1) + 1);
    try {
      const request = { ...facts, ...manner, visit, reference, lateMs, summary: visit.summary };
      const effect = await provider.send(request);
      if (!effect || effect.fails) action.refused.add(reference);
      return report(effect) ?? failure('busy', 'The provider is busy.', { receipt: visit.receipt });
    } catch (error) {
      if (world.random.chance(0.5)) return unknownOutcome();
      throw error;
    }
  }

  const ask = (how: string) => async (key: string) => report(await provider[how](key));
  if (step.readOnly) {
    return { readOnly: true, run: (key) => provider.find(key).then(() => world.nextNumber()) };
  }
  const forward = { deduplicates: step.idempotent, isSlow: step.pending, mayReverse: step.watch };
  const backward = { deduplicates: step.undoIdempotent, isSlow: step.undoPending };
  const undo = (result, key) =>
    send(key, { ...backward, undoes: result?.id ?? 'nothing', fails: step.undoFails });
  const sureUndo = {
    run: undo,
    idempotent: step.undoIdempotent,
    find: step.undoFind ? ask('find') : undefined,
  };
  return {
    run: (key) => send(key, forward),
    idempotent: step.idempotent,
    settleSeconds,
    ...(step.find && { find: ask('find') }),
    ...(step.cancel && { cancel: ask('cancel') }),
    ...(step.watch && { watchSeconds: WATCH_SECONDS }),
    ...(step.undo && { undo: step.undoFind || step.undoIdempotent ? sureUndo : undo }),
  };
}
