import { failure } from '../../result/envelope.js';
import { bareResponse, type ToolResponse } from '../../tool/protocol.js';
import type { ActiveTurn } from './active-turn.js';
import { findOpenCalls, type OpenCall, type RefusedCall, type WaitingCall } from './call-states.js';
import { findTool, makeCall } from './make-call.js';
import { recordResult } from './record-result.js';

const REFUSALS: Record<RefusedCall['reason'], string> = {
  declined: 'The user declined, so this was not done.',
  expired: 'The approval came too late, so this was not done.',
  superseded: 'The user sent a new message instead of approving, so this was not done.',
};

/**
 * Makes the newest step's calls, in parallel except where `after` orders them. If the step cannot
 * be settled without the person, gives the first call that waits for them.
 */
export async function settleStep(turn: ActiveTurn): Promise<WaitingCall | undefined> {
  for (;;) {
    for (const call of findOpenCalls(turn.entries)) {
      if (call.state === 'refused') recordResult(turn, call, declined(call));
    }
    const open = findOpenCalls(turn.entries);
    const ready = open
      .filter((call) => call.state === 'due')
      .filter((call) => !mustWait(turn, call, open));
    if (ready.length === 0) return open.find((call) => call.state === 'waiting');

    // Written down first, a side effect can be found and finished by another instance.
    if (ready.some((call) => findTool(turn, call.name)?.manifest.readOnly === false)) {
      await turn.writer.flush();
    }
    await Promise.all(ready.map((call) => makeCall(turn, call)));
  }
}

function mustWait(turn: ActiveTurn, call: OpenCall, open: OpenCall[]): boolean {
  if (call.state === 'due' && call.approval) return false;
  const after = findTool(turn, call.name)?.manifest.after ?? [];
  return open.some((other) => after.includes(other.name));
}

function declined({ reason }: RefusedCall): ToolResponse {
  const instructions = ['Do not call it again unless the user asks for it.'];
  return bareResponse(failure('declined', REFUSALS[reason], { instructions }));
}
