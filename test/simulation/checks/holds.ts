import { BUDGET_MOST, TOOL_TIMEOUT_MS } from '../world/settings.js';
import { countOnce, isReversed, isStuck, listAttempts, listEffects, pairsOf } from './views.js';

const overlap = (one, other) => Math.max(one.from, other.from) < Math.min(one.to, other.to);

/** What a user really spent in any window is within the budget. */
export function* withinBudget(record) {
  const spends = record.actions.flatMap(countOnce).filter(({ visit }) => visit.traits.budget);
  for (const { visit: last } of spends) {
    const from = last.decidedAt - record.budgetMs + record.skewMs;
    const total = spends
      .filter(({ visit }) => visit.userId === last.userId)
      .filter(({ visit }) => visit.decidedAt > from && visit.decidedAt <= last.decidedAt)
      .reduce((sum, { amount }) => sum + amount, 0);
    if (total > BUDGET_MOST) yield `With ${last.action}, ${last.userId} has spent ${total}.`;
  }
}

/** Actions with one `lock` never overlap, from the last check to the end of the effect. */
export function* lockedApart(record) {
  // A lock is over once its action is done, though a reversal may undo that later.
  const undos = record.actions.flatMap((one) => (isReversed(one) ? [] : one.undos));
  const spans = [...listEffects(record), ...undos]
    .filter(({ visit }) => visit.subject)
    .map(({ visit, endsAt }) => ({ ...visit, from: visit.arrivedAt, to: endsAt }));
  for (const [one, other] of pairsOf(spans)) {
    if (one.action === other.action || one.subject !== other.subject) continue;
    if (overlap(one, other)) yield `${other.action} and ${one.action} both had ${one.subject}.`;
  }
}

/** One user's checked actions never overlap, from the last check to the effect or the deadline. */
export function* checkedApart(record) {
  const spans = listAttempts(record)
    // Once an attempt may have run, new rules come too late for it.
    .filter(({ traits, hasOldRules }) => (traits?.check || traits?.confirm) && !hasOldRules)
    // A handler with steps does nothing by a request that the agent has given up.
    .filter((visit) => !visit.traits.steps || visit === visit.action.effects[0]?.visit)
    .map((visit) => {
      const ends = [visit.answeredAt, visit.sentAt + TOOL_TIMEOUT_MS - record.skewMs];
      const to = Math.min(...ends, ...visit.action.effects.map(({ at }) => at));
      return { ...visit, from: visit.arrivedAt, to };
    });
  for (const [one, other] of pairsOf(spans)) {
    if (one.action === other.action || one.userId !== other.userId) continue;
    if (overlap(one, other)) yield `${other.action} and ${one.action} were checked together.`;
  }
}

/** In the end only stuck actions are stored or hold a lock, and a budget holds only what may be spent. */
export function* nothingLeft(record) {
  const { actions, locks, amounts } = record.end.leftovers;
  const stuck = record.actions.filter((action) => isStuck(record, action));
  if (actions !== stuck.length) yield `${actions} actions are left, and ${stuck.length} are stuck.`;
  if (locks > stuck.length) yield `${locks} locks are held, and ${stuck.length} actions are stuck.`;
  const mayBeSpent = record.end.audit.filter(({ outcome }) => outcome.status !== 'not_done');
  for (const amount of amounts) {
    if (!mayBeSpent.some(({ input }) => input.amount === amount)) yield `${amount} is still held.`;
  }
}
