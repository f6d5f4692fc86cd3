import * as z from 'zod';
import * as agent from '../../shared/api/agent-api.js';
import * as requests from '../../shared/api/requests.js';
import * as staff from '../../shared/api/staff-api.js';
import { decision, display, envelope } from '../../shared/api/tool-parts.js';
import type { ProblemDocument } from '../../shared/http/problem.js';
import { toolSchemas } from './tool-schemas.js';

export const SCHEMAS = '#/components/schemas/';

/** The names that generated clients know. Any other schema is written where it is used. */
const COMPONENTS = {
  Envelope: envelope,
  Call: agent.call,
  RuleDecision: decision,
  Confirmation: agent.confirmation,
  Receipt: agent.receipt,
  Display: display,
  Waiting: agent.waiting,
  Turn: agent.turn,
  TurnEvent: agent.streamedEvent,
  NewSession: agent.newSession,
  SessionList: agent.sessionList,
  Session: agent.sessionDetail,
  SessionUpdate: agent.sessionUpdate,
  Accepted: agent.accepted,
  Health: agent.health,
  SweepResult: agent.sweepResult,
  Problem: agent.problem satisfies z.ZodType<ProblemDocument>,
  InboxItem: staff.inboxItem,
  InboxList: staff.inboxList,
  InboxDetail: staff.inboxDetail,
  AuditRecord: staff.auditRecord,
  AuditPage: staff.auditPage,
  NewSessionRequest: requests.newSessionRequest,
  MessageRequest: requests.messageRequest,
  AnswerRequest: requests.answerRequest,
  EventRequest: requests.eventRequest,
  AgUiRunRequest: requests.agUiRunRequest,
  StaffAnswerRequest: requests.staffAnswerRequest,
  ResolveRequest: requests.resolveRequest,
  CloseRequest: requests.closeRequest,
  WakeupRequest: requests.wakeupRequest,
  SweepRequest: requests.sweepRequest,
  ...toolSchemas,
};

export type Name = keyof typeof COMPONENTS;
export type Json = Record<string, unknown>;

export const ref = (name: Name): Json => ({ $ref: SCHEMAS + name });

export function describeSchema(schema: z.ZodType): Json {
  const name = (Object.keys(COMPONENTS) as Name[]).find((each) => COMPONENTS[each] === schema);
  return name ? ref(name) : (describeComponents({ unnamed: schema }).unnamed as Json);
}

export function describeComponents(more: Record<string, z.ZodType> = {}): Json {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries({ ...COMPONENTS, ...more }))
    registry.add(schema, { id });
  // As input, an object is open, so a later release may add to it.
  const generated = z.toJSONSchema(registry, { io: 'input', uri: (id) => SCHEMAS + id }).schemas;
  return Object.fromEntries(
    Object.entries(generated).map(([name, { $schema, $id, ...schema }]) => [name, schema]),
  );
}
