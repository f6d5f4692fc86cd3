import { splitResponse, type ToolResponse } from '../../tool/protocol.js';
import type { CallRef, Frozen } from '../sessions/entry.js';
import { clip, cutResult } from '../tools/cut-result.js';
import type { ActiveTurn } from './active-turn.js';
import type { ModelCall } from './call-states.js';

const MOST_REPAIRS = 100;

export function callId({ step, index }: CallRef): string {
  return `${step}.${index}`;
}

/** Takes the tool's notes off its response, and adds the envelope to the log. */
export function recordResult(
  turn: ActiveTurn,
  { step, index, name, args }: ModelCall,
  response: ToolResponse,
  { frozen, latencyMs = 0 }: { frozen?: Frozen; latencyMs?: number } = {},
): void {
  const { envelope, notes } = splitResponse(response);
  const repairs = notes.repairs
    .slice(0, MOST_REPAIRS)
    .map(({ path, rule }) => ({ path: clip(path, 200), rule }));
  const result = cutResult(envelope);
  const call = { name, args, repairs, result };
  turn.entries.push(turn.writer.append({ kind: 'result', step, index, ...call, frozen }));
  turn.memory.noteResult(name, result);
  turn.emit?.({
    type: 'result',
    id: callId({ step, index }),
    ...call,
    repairedArgs: notes.repairedArgs,
    latencyMs,
  });
  turn.log.info('Call finished', {
    tool: name,
    status: result.status,
    code: result.status === 'Error' ? result.error.code : undefined,
    // Rules only: a path can be a key that the user wrote.
    repairs: repairs.map(({ rule }) => rule),
    latencyMs,
  });
}
