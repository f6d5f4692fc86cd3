import { runInputSchema } from '../../shared/agent/routes/ag-ui/run-input.js';
import {
  answerSchema,
  closingSchema,
  resolutionSchema,
  eventSchema,
  LONGEST_MESSAGE,
  messageSchema,
  newSessionSchema,
  staffAnswerSchema,
  sweepSchema,
  wakeupSchema,
} from '../../shared/agent/routes/request-bodies.js';
import { toolRequestSchema } from '../../shared/tool/protocol/protocol.js';
import { responseSchemas } from './response-schemas.js';
import { staffSchemas } from './staff-schemas.js';

const text = messageSchema.shape.text.max(LONGEST_MESSAGE);

export const SCHEMAS = '#/components/schemas/';
export const schemas = {
  ...responseSchemas,
  ...staffSchemas,
  NewSessionRequest: newSessionSchema,
  MessageRequest: messageSchema.extend({ text }),
  AnswerRequest: answerSchema,
  EventRequest: eventSchema.extend({ text }),
  AgUiRunRequest: runInputSchema,
  StaffAnswerRequest: staffAnswerSchema,
  ResolveRequest: resolutionSchema,
  CloseRequest: closingSchema,
  WakeupRequest: wakeupSchema,
  SweepRequest: sweepSchema,
  ToolContext: toolRequestSchema.shape.context.unwrap(),
};

export const NO_QUEUE = { 501: '`queue_not_configured`: the agent was deployed without a queue.' };

export type Name = keyof typeof schemas;
export type Json = Record<string, unknown>;

export const ref = (name: Name): Json => ({ $ref: SCHEMAS + name });
export const json = (schema: Json): Json => ({ 'application/json': { schema } });
export const body = (schema: Json): Json => ({
  requestBody: { required: true, content: json(schema) },
});
export const parameter = (place: string, name: string): Json => ({
  in: place,
  name,
  required: place === 'path',
  schema: { type: 'string' },
});

/** `problems` gives, by status, the codes that a caller should be ready for. */
export function operation(
  operationId: string,
  summary: string,
  answers: Record<number, Json | undefined>,
  problems: Record<number, string> = {},
): Json {
  const content = { 'application/problem+json': { schema: ref('Problem') } };
  const responses = [
    ...Object.entries(answers).map(([status, answer]) => [
      status,
      { description: status === '202' ? 'Accepted.' : 'Done.', content: answer },
    ]),
    ...Object.entries({ ...problems, default: 'A problem.' }).map(([status, description]) => [
      status,
      { description, content },
    ]),
  ];
  return { operationId, summary, tags: ['agent'], responses: Object.fromEntries(responses) };
}
