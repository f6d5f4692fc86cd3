import { openStore } from '../store/open-store.js';
import { readLimits, type AgentOptions, type Limits } from './agent-options.js';
import { createGemini, type Gemini } from './model/gemini.js';
import { openStorage, type Storage } from './sessions/storage.js';
import { Toolbox } from './tools/toolbox.js';

/** What one agent's requests share, for the life of the instance. */
export interface Runtime {
  options: AgentOptions;
  limits: Limits;
  storage: Storage;
  gemini: Gemini;
  toolbox: Toolbox;
}

export function createRuntime(options: AgentOptions): Runtime {
  const limits = readLimits(options.limits);
  const store =
    options.store ??
    openStore({ database: process.env.SUREHAND_CONVERSATIONS_DATABASE || undefined });
  return {
    options,
    limits,
    storage: openStorage(store, limits.retentionDays),
    gemini: createGemini(options),
    toolbox: new Toolbox(options.tools),
  };
}
