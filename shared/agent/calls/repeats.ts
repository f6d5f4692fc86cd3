// Which earlier call a new one repeats. Only those since the user's last message are compared.
import { isDeepStrictEqual } from 'node:util';
import {
  callsOf,
  outcomeOf,
  type CallState,
  type Conversation,
} from '../conversation/conversation.js';
import type { Frozen, Logged, Marks, ResultEntry } from '../conversation/entry.js';
import { effectOf } from './effects.js';
import { hasSameGrounds, hasSameInput } from './marks.js';
import type { Manifests } from './order-calls.js';

/** `summary` is what the person would be asked now. */
export type PlannedCall = CallState & { marks: Marks; frozen: Frozen; summary?: string };
type EndedCall = CallState & { outcome: Logged<ResultEntry> };

/**
 * The effect that a call would only repeat. Models send a whole step again, so it is compared with
 * all of the latest step that had an effect. Any older one may be meant again (on, off, on),
 * unless its outcome is unknown.
 */
export function findRepeated(
  call: PlannedCall,
  conversation: Conversation,
  manifests: Manifests,
): ResultEntry | undefined {
  const effects = listEnded(conversation).filter(({ outcome }) => effectOf(outcome, manifests));
  const ran = effects.filter(({ outcome }) => !outcome.notRun);
  const latestStep = ran.findLast(({ step }) => step < call.step)?.step;
  const recent = effects.filter((effect) => effect.step === latestStep || effect === ran.at(-1));
  const candidates = [
    ...effects.filter(({ outcome }) => effectOf(outcome, manifests) === 'unknown'),
    ...recent.filter((effect) => !hasMovedOn(call, effect)),
  ];
  return candidates.find((effect) => hasSameInput(call, effect) && hasSameGrounds(call, effect))
    ?.outcome;
}

export function wasDeclined(call: PlannedCall, conversation: Conversation): boolean {
  return listEnded(conversation).some((earlier) => {
    if (earlier.outcome.notRun !== 'declined' || !hasSameInput(call, earlier)) return false;
    return call.summary === undefined
      ? hasSameGrounds(call, earlier)
      : call.summary === earlier.shownSummary;
  });
}

/** A prerequisite such as "the next bill" gave something else, and the summary shows it. */
function hasMovedOn({ summary, frozen }: PlannedCall, earlier: CallState): boolean {
  if (summary === undefined || earlier.shownSummary === undefined) return false;
  const sameResults = isDeepStrictEqual(frozen.prerequisites, earlier.frozen?.prerequisites);
  return summary !== earlier.shownSummary && !sameResults;
}

/** In the order in which they ended. */
function listEnded({ exchanges }: Conversation): EndedCall[] {
  return callsOf(exchanges.at(-1))
    .flatMap((call) => {
      const outcome = outcomeOf(call);
      return outcome ? [{ ...call, outcome }] : [];
    })
    .sort((first, second) => first.outcome.sequence - second.outcome.sequence);
}
