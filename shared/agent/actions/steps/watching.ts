import type { Journal, StepRecord } from '../../../tool/steps/journal.js';
import { EARLY_MS } from '../../schedule/job.js';
import { backOff } from '../../storage/backoff.js';
import { NEVER } from '../../storage/waiting-documents.js';
import type { Action, Advance } from '../action.js';

// An action that is done stays open while one of its steps may yet fail, as when a bank sends a refund back.

const PAUSE = { firstMs: 3_600_000, longestMs: 7 * 86_400_000 };

export function listWatched({ ending, steps }: Journal): StepRecord[] {
  return ending?.status === 'Success' ? steps.filter(({ watchMs }) => watchMs) : [];
}

export function startWatching(ended: Action, watchMs: number, now: number): Action {
  // Its lock is over, and another action may have it by the time that this one is undone.
  const terms = ended.given.terms && { ...ended.given.terms, lock: undefined };
  return watchOn({ ...ended, given: { ...ended.given, terms }, endsAt: now + watchMs }, now);
}

/** A look asks about each watched step in turn. `after` is the one that has just been asked about. */
export function watch(action: Action, after?: string): Advance | undefined {
  const steps = action.journal && action.dueAt < +NEVER ? listWatched(action.journal) : [];
  const step = steps[steps.findIndex(({ name }) => name === after) + 1];
  return (
    step && {
      action,
      effect: { kind: 'recover', order: { step: step.name, part: 'run', verb: 'find' } },
    }
  );
}

export function watchOn(action: Action, now: number): Action {
  if (now + EARLY_MS >= action.endsAt) {
    return { ...action, dueAt: +NEVER, stage: action.told < action.news ? 'ended' : 'told' };
  }
  if (action.dueAt < +NEVER && now + EARLY_MS < action.dueAt) return action;
  const tries = action.tries + 1;
  return { ...action, tries, dueAt: Math.min(now + backOff(tries, PAUSE), action.endsAt) };
}
