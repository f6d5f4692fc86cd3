export type {
  Call,
  Confirmation,
  Display,
  Features,
  Message,
  Receipt,
  RuleDecision,
  SentFile,
  SessionDetail,
  SessionList,
  SessionSummary,
  SessionUpdate,
  StepView,
  StopReason,
  Turn,
  Usage,
  Waiting,
} from '../api/agent-api.js';
export type {
  AuditPage,
  AuditRecord,
  InboxDetail,
  InboxItem,
  InboxList,
  Stuck,
  UserExport,
} from '../api/staff-api.js';
export { AgentError } from './agent-error.js';
export { createClient } from './create-client.js';
export type { Client, Session } from './create-client.js';
export type {
  ClientEvent,
  ClientOptions,
  MessageOptions,
  QueueOptions,
  TurnOptions,
} from './create-requester.js';
export type { AuditQuery, InboxHandle, NoteOptions } from './staff-client.js';
export type { WatchOptions } from './watch-session.js';
