import type { Log } from '../../http/log.js';
import type { Trace } from '../../http/trace.js';
import type { Tool } from '../../tool/tool.js';
import type { TurnEvent, Usage } from '../api.js';
import type { Identity } from '../auth/identity.js';
import type { Runtime } from '../runtime.js';
import type { Vault } from '../sensitive/vault.js';
import type { Logged } from '../sessions/entry.js';
import type { Memory } from './memory.js';
import type { TurnWriter } from './turn-writer.js';

/** Who asked for a turn, and where its events go. */
export interface Requester {
  identity: Identity;
  log: Log;
  trace: Trace;
  /** Only for a caller that streams. */
  emit?: (event: TurnEvent) => void;
}

/** One request's hold on a session. */
export interface SessionHold {
  runtime: Runtime;
  writer: TurnWriter;
  vault: Vault;
}

/** A turn whose lease this instance holds. */
export interface ActiveTurn extends Requester, SessionHold {
  memory: Memory;
  /** Where in the log the turn starts. */
  start: number;
  /** The log from the window's start, with what this turn has added. */
  entries: Logged[];
  /** When the turn is taken up again, the calls that were due before this point may have run. */
  resumedAt: number;
  /** The tools that this caller may use, as they were when the turn began. */
  tools: Tool[];
  deadline: number;
  usage: Usage;
}
