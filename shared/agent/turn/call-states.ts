import { callsOf } from '../model/build-contents.js';
import type { AnswerEntry, CallRef, Frozen, Logged } from '../sessions/entry.js';

export interface ModelCall extends CallRef {
  name: string;
  args: unknown;
}

export interface DueCall extends ModelCall {
  state: 'due';
  /** The entry that made it due: its step, or its approval. */
  since: Logged;
  approval?: { summary: string; frozen: Frozen };
}

export interface WaitingCall extends ModelCall {
  state: 'waiting';
  summary: string;
}

export interface RefusedCall extends ModelCall {
  state: 'refused';
  reason: Exclude<AnswerEntry['verdict'], 'approved'> | 'superseded';
}

export type OpenCall = DueCall | WaitingCall | RefusedCall;

/** The calls of the newest step that have no final result yet. */
export function findOpenCalls(entries: Logged[]): OpenCall[] {
  const step = entries.findLast((entry) => entry.kind === 'step');
  if (!step) return [];
  const later = entries.filter((entry) => entry.sequence > step.sequence);
  const superseded = later.some((entry) => entry.kind === 'user');

  return callsOf(step).flatMap(({ name = '', args = {} }, index): OpenCall[] => {
    const call = { step: step.sequence, index, name, args };
    const own = later.filter((entry) => 'index' in entry && entry.index === index);
    const { result, frozen } = own.findLast((entry) => entry.kind === 'result') ?? {};
    if (result && result.status !== 'NeedsConfirmation') return [];
    if (superseded) return [{ ...call, state: 'refused', reason: 'superseded' }];
    if (!result || !frozen) return [{ ...call, state: 'due', since: step }];

    const { summary } = result;
    const answer = own.at(-1);
    if (answer?.kind !== 'answer') return [{ ...call, state: 'waiting', summary }];
    if (answer.verdict !== 'approved')
      return [{ ...call, state: 'refused', reason: answer.verdict }];
    return [{ ...call, state: 'due', since: answer, approval: { summary, frozen } }];
  });
}
