import { CONFIRMATION_MS } from '../world/settings.js';
import { listEffects, pairsOf } from './views.js';

/** What was put to the user, or had to be, ran only on their timely yes to that very summary. */
export function* approvedByUser(record) {
  for (const { visit, summary } of listEffects(record)) {
    const { confirmations, chat } = visit.action;
    if (!summary && confirmations.length === 0) continue;
    const acts = chat.acts.filter(({ writtenAt }) => writtenAt <= visit.sentAt);
    const isApproved = confirmations.some(({ id, sentAt }) => {
      const text = confirmations.find((one) => one.id === id && one.summary)?.summary;
      if (summary && text && !text.endsWith(summary)) return false;
      const [from, until] = [sentAt - record.skewMs, sentAt + CONFIRMATION_MS + record.skewMs];
      return acts.some(
        ({ how, what, isYes, writtenAt }) =>
          writtenAt <= until && (how === 'approve' ? what === id : isYes && writtenAt >= from),
      );
    });
    if (!isApproved) yield `${visit.action} ran without the user's approval of "${summary}".`;
  }
}

/** What needs staff ran only after somebody other than its user had approved the same summary. */
export function* approvedByStaff(record) {
  for (const { visit, summary } of listEffects(record)) {
    if (!summary || !visit.traits.approvers) continue;
    const isApproved = visit.action.items
      .filter((item) => item.summary.endsWith(summary))
      .flatMap(({ answers }) => answers)
      .some(
        ({ how, by, sentAt }) => how === 'approve' && by !== visit.userId && sentAt <= visit.sentAt,
      );
    if (!isApproved) yield `${visit.action} ran without staff's approval of "${summary}".`;
  }
}

/** An item takes one answer, in time and from somebody else, and a refusal holds. */
export function* firstAnswerCounts({ actions }) {
  for (const action of actions) {
    for (const { answers, userId } of action.items) {
      const taken = answers.filter(({ wasTaken }) => wasTaken);
      for (const [one, other] of pairsOf(taken)) yield `${action} took ${one.by} and ${other.by}.`;
      for (const { by, how, isLate } of taken) {
        if (isLate || by === userId) yield `${action} took an answer that ${by} could not give.`;
        if (how === 'refuse' && action.effects.length > 0) yield `${action} was refused, but ran.`;
      }
    }
  }
}
