import { auditOf, countOnce, hasWarning, listCalls, listEffects, pairsOf } from './views.js';

/** The provider was never made to do the same thing twice for one action. */
export function* once({ actions }) {
  for (const action of actions) {
    for (const [one, other] of pairsOf([
      ...action.effects,
      ...action.undos.filter(({ fails }) => !fails),
    ])) {
      if (one.reference === other.reference) yield `${action} was applied twice.`;
    }
  }
}

/** An errand that the model repeats takes effect again only if the user was warned, or shown other terms. */
export function* notRepeated(record) {
  for (const pair of pairsOf(record.actions.flatMap(countOnce))) {
    const [one, other] = pair.map(({ visit }) => visit.action);
    if (one === other || pair[0].amount !== pair[1].amount) continue;
    const shown = [one, other].flatMap((action) => listShown(record, action));
    const fees = new Set(shown.flatMap(({ summary }) => /fee of \d+/.exec(summary) ?? []));
    const differ = shown.length > 0 && (pair[0].summary !== pair[1].summary || fees.size > 1);
    if (!shown.some(hasWarning) && !differ) yield `${other} repeated ${one}, unasked.`;
  }
}

/** A summary counts as sent even if its response never left. Only the audit then has its words. */
function listShown(record, action) {
  const isUnread =
    action.confirmations.length > 0 && !action.confirmations.some((one) => one.summary);
  return (isUnread && auditOf(record, action)?.summaries) || action.confirmations;
}

/** Each effect is one that the model asked for, with its own prerequisite. */
export function* asAsked(record) {
  for (const { visit, amount, account } of listEffects(record)) {
    const isAsked = listCalls(record).some(
      (call) => call.name === visit.tool && call.amount === amount && call.account === account,
    );
    if (!isAsked) yield `Nobody asked for ${visit.action}, of ${amount} for ${account}.`;
  }
}

/** A side effect that nobody approved does not run behind one of its model step that did not succeed. */
export function* heldBack(record) {
  const calls = listCalls(record);
  for (const { visit, amount } of listEffects(record)) {
    const [call, repeat] = calls.filter((one) => one.amount === amount);
    if (!call || repeat || visit.action.confirmations.length > 0) continue;
    const failed = call.step
      .slice(0, call.step.indexOf(call))
      .find((one) => one.amount && (one.toldForGood?.status ?? 'Success') !== 'Success');
    if (failed)
      yield `${visit.action} ran behind ${failed.amount}, which was ${failed.told.status}.`;
  }
}

/** Nothing is sent once its session is deleted, and nothing stands that the user has withdrawn. */
export function* notAfterStop({ actions }) {
  for (const action of actions) {
    if (action.attempts.some(({ decidedAt }) => decidedAt > action.chat.deletedAt)) {
      yield `${action} was sent after its session was deleted.`;
    }
    if (action.withdrawnAt && action.standing.length > 0)
      yield `${action} was withdrawn, but stands.`;
  }
}
