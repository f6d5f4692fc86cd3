export type {
  Call,
  Confirmation,
  Message,
  Receipt,
  SessionDetail,
  SessionList,
  SessionSummary,
  StopReason,
  Turn,
  Usage,
} from '../agent/api.js';
export { AgentError } from './agent-error.js';
export { createClient } from './create-client.js';
export type { Client, ClientEvent, ClientOptions, Session, TurnOptions } from './create-client.js';
