import type { Act, AgentRequest, RunRecord, SentSummary } from '../world/record.js';
import { CONFIRMATION_SECONDS } from '../world/settings.js';

/** No effect began without the person's timely approval of its very summary, already sent. */
export function* approved(record: RunRecord) {
  const spent = new Set<SentSummary>();
  for (const { deed, summary, delivery } of record.effects) {
    if (!summary) continue;
    const { act } = delivery.request;
    const sent = findApproved(record, act);
    if (sent?.summary !== summary) {
      yield `"${summary}" began on ${act.text ?? act.kind}, which approves ${sent?.summary ?? 'nothing'}`;
      continue;
    }
    if (spent.has(sent)) yield `One approval began ${deed} twice.`;
    spent.add(sent);
    const first = record.requests.find((request) => findApproved(record, request.act) === sent)!;
    if (first.act.writtenAt > sent.sentAt + CONFIRMATION_SECONDS * 1000) {
      yield `${deed} began on an approval that came too late.`;
    }
  }
}

/** No effect began once a decline of its summary, or a later message, had been answered. */
export function* notAfterCancellation(record: RunRecord) {
  for (const { deed, summary, delivery } of record.effects) {
    const sent = summary && findApproved(record, delivery.request.act);
    if (!sent) continue;
    const firstTry = record.deliveries.find(
      ({ request, key }) => request === delivery.request && key === delivery.key,
    )!;
    const cancellation = record.requests.find(
      ({ act, answer }) => answer?.turn && answer.at < firstTry.asOf && cancels(act, sent),
    );
    if (cancellation) yield `${deed} began after ${cancellation.act.text ?? 'a decline'}.`;
  }
}

function cancels(act: Act, sent: SentSummary) {
  if (act.kind === 'decline') return act.confirmationId === sent.id;
  const { writtenAt } = act.retryOf ?? act;
  return act.kind === 'message' && act.chat === sent.chat && writtenAt > sent.sentAt;
}

function findApproved(record: RunRecord, act: Act) {
  if (act.kind === 'approve') return record.summaries.find(({ id }) => id === act.confirmationId);
  if (act.kind !== 'yes') return undefined;
  // Sending it again by hand is saying yes anew, unless the agent has already turned it away.
  const turnedAway = record.requests.find(
    (request) =>
      request.act.idempotencyKey === act.idempotencyKey &&
      request.answer?.code === 'session_busy' &&
      !mayBeForgotten(record, request, act),
  );
  const writtenAt = Math.min(act.writtenAt, turnedAway?.answer!.at ?? Infinity);
  return record.summaries
    .filter(({ chat, sentAt }) => chat === act.chat && sentAt <= writtenAt)
    .sort((first, second) => first.sentAt - second.sentAt)
    .at(-1);
}

/** A deletion leaves nothing, not even the record that a key was turned away. */
function mayBeForgotten({ requests }: RunRecord, refused: AgentRequest, resent: Act) {
  return requests.some(
    ({ act, arrivedAt, answer }) =>
      act.kind === 'delete' &&
      arrivedAt <= resent.writtenAt &&
      (answer?.at ?? Infinity) >= refused.arrivedAt,
  );
}
