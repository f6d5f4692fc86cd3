import type { Delivery, ModelCall, RunRecord } from '../world/record.js';
import { firstDeliveries, keptCalls, referenceIn } from './views.js';

/** A deed gets a second key only if the first surely failed, or another effect came between. */
export function* once(record: RunRecord) {
  for (const firsts of firstDeliveries(record).values()) {
    for (const [index, { deed, sentAt }] of firsts.entries()) {
      const earlier = firsts.findLastIndex((other, at) => at < index && other.deed === deed);
      if (earlier < 0) continue;
      const { key } = firsts[earlier];
      const wasKnown = record.deliveries.some(
        (delivery) => delivery.key === key && isDefinite(delivery) && delivery.endedAt! <= sentAt,
      );
      const happened = record.effects.some(
        (effect) => effect.delivery.key === key && effect.happened,
      );
      if (!wasKnown) yield `${deed} was sent again while its first outcome was unknown.`;
      else if (happened && earlier === index - 1) yield `${deed} was sent again after it was done.`;
    }
  }
}

/**
 * A call gets an earlier success only if it equals the last effect, or an effect of the latest
 * earlier step that had any. The model is told that it was not made again.
 */
export function* onlyRepeatsSkipped(record: RunRecord) {
  const successes = keptCalls(record).filter(({ told }) => referenceIn(told));
  const seen = new Set<string>();
  const made: ModelCall[] = [];
  for (const call of successes) {
    const { id, deed, step, told } = call;
    if (!seen.has(referenceIn(told))) {
      seen.add(referenceIn(told));
      made.push(call);
      continue;
    }
    const last = made.at(-1)!;
    const earlierStep = made.findLast((one) => one.step !== step)?.step ?? [];
    const latest = [last, ...earlierStep.filter((one) => successes.includes(one))];
    if (!latest.some((effect) => effect.deed === deed)) {
      yield `${id}, ${deed}, was skipped although ${last.deed} came between.`;
    } else if (!told!.instructions?.some((text) => text.includes('not made again'))) {
      yield `${id}, ${deed}, was skipped, and the model was not told.`;
    }
  }
}

/** Two deeds under one key would have an idempotent handler skip the second. */
export function* ownKey({ deliveries }: RunRecord) {
  for (const { key, deed } of deliveries) {
    const first = deliveries.find((delivery) => delivery.key === key)!;
    if (first.deed !== deed) yield `${deed} has the key of ${first.deed}.`;
  }
}

/** A declined deed is not put to the person again before they write. */
export function* askedOnce(record: RunRecord) {
  for (const { act, answer } of record.requests) {
    if (act.kind !== 'decline' || !answer?.turn) continue;
    const declined = record.summaries.find(({ id }) => id === act.confirmationId)!;
    // After an approval, a decline only gets that approval's turn again.
    const mayBeReplay = record.requests.some(
      (other) =>
        ['approve', 'yes'].includes(other.act.kind) &&
        other.arrivedAt <= answer.at &&
        (other.answer?.at ?? Infinity) >= declined.sentAt,
    );
    if (!mayBeReplay && answer.turn.confirmation?.summary === declined.summary) {
      yield `"${declined.summary}" was declined, and asked again at once.`;
    }
  }
}

function isDefinite({ response }: Delivery) {
  if (!response || response.status === 'Unknown') return false;
  if (response.status !== 'Error') return true;
  return response.error.code !== 'internal' || response.untouched;
}
