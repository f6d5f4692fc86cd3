// What an action with steps must keep besides. Each is judged from the provider's books.
import { DAY_MS, STAFF_MS } from '../world/settings.js';
import { auditOf, isClosed, isStuck, listStepped, listWritten, pairsOf } from './views.js';

const MOST = { runs: 6, throws: 8 };

/** In the end an action is wholly done, wholly undone, or with a person, and its user knows which. */
export function* wholeOrUndone(record) {
  for (const action of listStepped(record)) {
    const { status } = auditOf(record, action)?.outcome ?? {};
    const told = listWritten(record, action).at(-1)?.status ?? status;
    if (told !== status) yield `${action} is ${status}, but its last receipt says ${told}.`;
    if (isStuck(record, action) || (status === 'partly_done' && isClosed(action))) continue;
    // A tool that has gone, or has lost the step's `find`, cannot report a reversal.
    const isBlind = record.redeployed.has(action.attempts[0].tool);
    const standing = action.effects.filter((effect) =>
      isBlind ? action.standsUnlessReversed(effect) : action.stands(effect),
    );
    const isWhole = action.isWhole(standing);
    if (status === 'done' ? !isWhole : action.standing.length > 0) {
      yield `${action} has ended as ${status}, with [${standing.map(({ step }) => step.name)}].`;
    }
  }
}

/** An undo is of a step that is done, and begins only once the undos of later steps have ended. */
export function* undoneLastFirst(record) {
  for (const action of listStepped(record)) {
    const placeOf = ({ undoes }) => action.effects.findIndex((one) => one.reference === undoes);
    for (const undo of action.undos) {
      const { fails = true, endsAt, step } = action.effects[placeOf(undo)] ?? {};
      if (fails || endsAt > undo.at || step.name !== undo.step.name)
        yield `${action} undid ${undo.step.name}, which was not done.`;
    }
    for (const [one, next] of pairsOf(action.undos)) {
      if (placeOf(one) < placeOf(next) || one.endsAt > next.at)
        yield `${action} undid ${next.step.name} out of its turn.`;
    }
  }
}

/** A step begins only when those before it are done, and never once undoing has begun. */
export function* forwardInTurn(record) {
  for (const action of listStepped(record)) {
    for (const [one, next] of pairsOf(action.effects)) {
      if (one.fails || one.endsAt > next.at)
        yield `${action} took ${next.step.name}, though ${one.step.name} was not done.`;
    }
    const late = action.effects.find(({ at }) => at > action.undos[0]?.at);
    if (late) yield `${action} took ${late.step.name} after undoing had begun.`;
  }
}

/** Each step and undo sees the plan that was approved, and the same result of each earlier step. */
export function* seesPlan(record) {
  for (const action of listStepped(record)) {
    const [, approved] =
      /fee of (\d+)/.exec(auditOf(record, action)?.approvals.at(-1)?.summary) ?? [];
    const seen = Object.fromEntries(action.effects.map((one) => [one.step.name, one.reference]));
    for (const { step, fee, earlier } of [...action.effects, ...action.undos]) {
      if (`${fee}` !== `${approved}`)
        yield `${step.name} of ${action} saw a fee of ${fee}, and ${approved} was approved.`;
      for (const [name, result] of Object.entries(earlier)) {
        const value = result?.id ?? result ?? 'nothing';
        if ((seen[name] ??= value) !== value)
          yield `${step.name} of ${action} saw another result of ${name}.`;
      }
    }
  }
}

/** An action whose tool has not changed is left to a person only for a cause that no engine could remove. */
export function* stuckForCause(record) {
  for (const action of listStepped(record)) {
    if (record.redeployed.has(action.attempts[0].tool)) continue;
    for (const { stuck, raisedAt } of action.items.filter(({ stuck }) => stuck)) {
      const wasCalm = raisedAt > record.calmFrom + 60_000;
      const isBroken =
        action.breaksAt && action.throws > 0 && /handler|out_of_time/.test(stuck.reason);
      if (!isBroken && !CAUSES[stuck.reason]?.(action, { ...stuck, wasCalm }))
        yield `${action} became stuck (${stuck.reason}) with no cause.`;
    }
  }
}

const CAUSES = {
  handler: ({ throws }) => throws >= MOST.throws,
  out_of_time({ effects, undos }, { wasCalm }) {
    // A look that fails as the time runs out is the last.
    const patienceMs = wasCalm ? 0.9 * STAFF_MS : 0;
    return [...effects, ...undos].some(
      ({ visit, at, endsAt }) => endsAt - at > (visit.traits.impatient ? patienceMs : DAY_MS),
    );
  },
  not_undone: (action, { steps }) =>
    action.effects.some(({ step, fails }) => {
      const { undoKey } = steps.find(({ name }) => name === step.name);
      return !fails && (!step.undo || step.undoFails || isSpent(action, step, 'undo', undoKey));
    }),
  unknown_outcome(action, { steps }) {
    // The agent could not tell that the handler whose answer it lacks does nothing by itself.
    if (!steps) return action.hasHelper;
    const { name, status, key, undoKey } = steps.find((one) => one.status.endsWith('in_doubt'));
    const step = action.steps.find((one) => one.name === name);
    return status === 'in_doubt'
      ? !step.find && (!step.idempotent || isSpent(action, step, 'run', key))
      : !step.undoFind && (!step.undoIdempotent || isSpent(action, step, 'undo', undoKey));
  },
};

/** The provider has turned an attempt down, or all attempts are used. */
function isSpent({ refused, orders }, { name }, part: string, key: string) {
  const runs = orders.filter(({ order }) => order.step === name && order.part === part);
  return refused.has(key) || runs.length >= MOST.runs;
}
