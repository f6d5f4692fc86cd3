import { failure, unknownOutcome, withInstructions, type Envelope } from '../../result/envelope.js';
import type { ToolManifest } from '../../tool/manifest.js';
import { bareResponse, type ToolRequest } from '../../tool/protocol.js';
import type { Tool } from '../../tool/tool.js';
import type { Frozen, Logged, ResultEntry } from '../sessions/entry.js';
import { deriveId } from '../sessions/ids.js';
import { deliverCall } from '../tools/deliver-call.js';
import type { ActiveTurn } from './active-turn.js';
import type { DueCall } from './call-states.js';
import { findTwin, isInDoubt } from './find-twin.js';
import { callId, recordResult } from './record-result.js';

const MOST_CALLS_PER_STEP = 20;
// Past this, the person no longer expects it, and a provider may have forgotten its idempotency key.
const LATEST_REPEAT_MS = 3_600_000;

export function findTool(turn: ActiveTurn, name: string): Tool | undefined {
  return turn.tools.find((tool) => tool.manifest.name === name);
}

/** Gives one call its result, whatever becomes of it. */
export async function makeCall(turn: ActiveTurn, call: DueCall): Promise<void> {
  turn.emit?.({ type: 'call', id: callId(call), name: call.name, args: call.args });
  const tool = findTool(turn, call.name);
  if (!tool) return recordResult(turn, call, bareResponse(unknownTool(turn, call)));
  const known = answerWithoutCalling(turn, tool, call);
  if (known) return recordResult(turn, call, bareResponse(known));

  const { manifest } = tool;
  const given: Frozen = call.approval?.frozen ?? {
    args: call.args,
    state: turn.memory.recall([manifest]),
    prerequisites: turn.memory.prerequisitesOf(manifest),
  };
  const started = Date.now();
  const response = await deliverCall(tool, toRequest(turn, manifest, call, given), turn);
  turn.vault.erase(response.erase ?? [], given.args);
  turn.memory.remember(manifest, response.state, given.state, turn.log);
  const frozen =
    response.status === 'NeedsConfirmation'
      ? { ...given, args: response.repairedArgs ?? given.args }
      : undefined;
  recordResult(turn, call, response, { frozen, latencyMs: Date.now() - started });
}

function toRequest(
  turn: ActiveTurn,
  { sensitive }: ToolManifest,
  call: DueCall,
  { args, state, prerequisites }: Frozen,
): ToolRequest {
  const { userId, roles, claims } = turn.identity;
  return {
    // A copy, since an in-process handler could otherwise change the history.
    args: structuredClone(args),
    context: {
      userId,
      roles,
      claims,
      state: structuredClone(state),
      prerequisites,
      idempotencyKey: deriveId('call', turn.writer.session.nonce, call.step, call.index),
      secrets: sensitive.length > 0 ? turn.vault.reveal(sensitive, args) : undefined,
      approvedSummary: call.approval?.summary,
      repeated: mayHaveRun(turn, call),
    },
  };
}

function mayHaveRun(turn: ActiveTurn, call: DueCall): boolean {
  return call.since.sequence < turn.resumedAt;
}

function unknownTool(turn: ActiveTurn, call: DueCall): Envelope {
  // The user may have lost the role, or the agent the tool, since the first attempt.
  if (mayHaveRun(turn, call)) return unknownOutcome();
  const names = turn.tools.map((tool) => tool.manifest.name).join(', ');
  return failure('unknown_tool', `There is no tool named ${call.name}. The tools are: ${names}.`);
}

function answerWithoutCalling(turn: ActiveTurn, tool: Tool, call: DueCall): Envelope | undefined {
  if (call.index >= MOST_CALLS_PER_STEP) {
    const message = `Only ${MOST_CALLS_PER_STEP} calls are made at a time. Make this one again.`;
    return failure('too_many_calls', message, { retryable: true });
  }
  if (tool.manifest.readOnly) return undefined;
  const tooLate = Date.now() - call.since.createdAt.getTime() > LATEST_REPEAT_MS;
  if (mayHaveRun(turn, call) && tooLate) return unknownOutcome();
  if (call.approval) return undefined;
  const message = turn.entries.findLast((entry) => entry.kind === 'user');
  const twin = findTwin(turn, call, listEffects(turn, message?.sequence ?? 0));
  const reminder = 'You made this very call a moment ago, so it was not made again.';
  return twin && withInstructions({ ...twin.result, instructions: [] }, [reminder]);
}

/** The calls after `sequence` that had, or may have had, a side effect. */
export function listEffects(turn: ActiveTurn, sequence: number): Logged<ResultEntry>[] {
  return turn.entries
    .filter((entry) => entry.kind === 'result')
    .filter((entry) => entry.sequence > sequence && !findTool(turn, entry.name)?.manifest.readOnly)
    .filter(({ result }) => result.status === 'Success' || isInDoubt(result));
}
