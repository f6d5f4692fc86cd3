import { openStore } from '../store/open-store.js';
import { readLimits, type AgentOptions, type Limits } from './agent-options.js';
import { createGemini, type Gemini } from './model/gemini.js';
import { openDatabase, type Database } from './sessions/database.js';
import { EntryLog } from './sessions/entry-log.js';
import { Toolbox } from './tools/toolbox.js';

/** What one agent's requests share, for the life of the instance. */
export interface Runtime {
  options: AgentOptions;
  limits: Limits;
  database: Database;
  entryLog: EntryLog;
  gemini: Gemini;
  toolbox: Toolbox;
}

export function createRuntime(options: AgentOptions): Runtime {
  const database = openDatabase(
    options.store ??
      openStore({ database: process.env.SUREHAND_CONVERSATIONS_DATABASE || undefined }),
  );
  return {
    options,
    limits: readLimits(options.limits),
    database,
    entryLog: new EntryLog(database),
    gemini: createGemini(options),
    toolbox: new Toolbox(options.tools),
  };
}
