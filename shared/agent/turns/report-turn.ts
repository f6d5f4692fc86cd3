import { inTime } from '../../http/in-time.js';
import { logFault, type Log } from '../../http/log.js';
import type { AgentOptions, FinishedTurn } from '../agent-options.js';
import type { TurnState } from '../conversation/conversation.js';

const TIMEOUT_MS = 5000;

export async function reportTurn(
  { onTurn }: Pick<AgentOptions, 'onTurn'>,
  about: Pick<FinishedTurn, 'identity' | 'sessionId' | 'model'>,
  { start, usage, receipts, reply }: TurnState,
  log: Log,
): Promise<void> {
  if (!onTurn) return;
  try {
    // Copies, since the turn is yet to be sent.
    const facts = structuredClone({ turn: start, usage, receipts, stopped: reply?.stopped });
    await inTime(onTurn({ ...about, ...facts }), TIMEOUT_MS);
  } catch (error) {
    logFault(log, 'onTurn failed', error);
  }
}
