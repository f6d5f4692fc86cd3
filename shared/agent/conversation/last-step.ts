// Only the calls of the newest step can still change.
import type { CallRef } from '../actions/action.js';
import type { Cancellation } from '../actions/refusals.js';
import type { CallState, Conversation } from './conversation.js';

export function cancelUnfinishedCalls({ lastStep }: Conversation, reason: Cancellation): void {
  for (const call of lastStep?.calls ?? []) {
    if (call.progress.stage !== 'ended') call.progress = { stage: 'cancelled', reason };
  }
}

export function presumeStarted({ lastStep }: Conversation, mayHaveRun: boolean): void {
  for (const call of lastStep?.calls ?? []) call.mayHaveRun = mayHaveRun;
}

export function findCall(
  { lastStep }: Conversation,
  { step, index }: CallRef,
): CallState | undefined {
  return lastStep?.sequence === step ? lastStep.calls[index] : undefined;
}

export function changeCall(
  conversation: Conversation,
  ref: CallRef,
  changes: Partial<CallState>,
): void {
  const call = findCall(conversation, ref);
  if (call) Object.assign(call, changes);
}
