import * as z from 'zod';
import {
  answerSchema,
  LONGEST_MESSAGE,
  messageSchema,
  newSessionSchema,
} from '../../shared/agent/routes/request-bodies.js';
import { toolRequestSchema } from '../../shared/tool/protocol.js';
import type { Project, ProjectTool } from '../build/project.js';
import { responseSchemas } from './response-schemas.js';

const SCHEMAS = '#/components/schemas/';
const schemas = {
  ...responseSchemas,
  NewSessionRequest: newSessionSchema,
  MessageRequest: messageSchema.extend({ text: messageSchema.shape.text.max(LONGEST_MESSAGE) }),
  AnswerRequest: answerSchema,
  ToolContext: toolRequestSchema.shape.context.unwrap(),
};

type Name = keyof typeof schemas;
type Json = Record<string, unknown>;

const ref = (name: Name): Json => ({ $ref: SCHEMAS + name });
const json = (schema: Json): Json => ({ 'application/json': { schema } });
const body = (schema: Json): Json => ({ requestBody: { required: true, content: json(schema) } });
const parameter = (place: string, name: string): Json => ({
  in: place,
  name,
  required: place === 'path',
  schema: { type: 'string' },
});
const REQUEST_AGE = {
  ...parameter('header', 'X-Request-Age'),
  description: "Milliseconds since the client's first attempt at this request.",
  schema: { type: 'integer', minimum: 0 },
};
// OpenAPI 3.1 has no field of its own for a stream's events.
const EVENT_STREAM = {
  schema: { type: 'string', description: 'Server-sent events. Each `data` is a `TurnEvent`.' },
  'x-event-schema': ref('TurnEvent'),
};

/** OpenAPI 3.1 for the agent and its tools, with the paths of the local stack. */
export function writeOpenApi({ agent, tools }: Project): Json {
  return {
    openapi: '3.1.0',
    info: {
      title: 'Surehand agent and tools',
      version: '1',
      description:
        'Once deployed, `/agent` and each `/tools/{name}` is the root of a function of its own.',
    },
    servers: [{ url: '/' }],
    security: [agent.audience === 'backend' ? { userId: [] } : { bearer: [] }],
    paths: Object.assign(describeAgent(), ...tools.map(describeTool)) as Json,
    components: {
      securitySchemes: {
        userId: { type: 'apiKey', in: 'header', name: 'X-User-Id' },
        bearer: { type: 'http', scheme: 'bearer' },
      },
      schemas: { ...describeSchemas(), ...Object.fromEntries(tools.map(describeArguments)) },
    },
  };
}

function describeAgent(): Json {
  const session = parameter('path', 'sessionId');
  const paged = { parameters: [parameter('query', 'cursor')] };
  const turn = (id: string, summary: string, request: Name): Json => ({
    ...operation(id, summary, 200, {
      ...json(ref('Turn')),
      'text/event-stream': EVENT_STREAM,
    }),
    ...body(ref(request)),
    parameters: [parameter('header', 'Idempotency-Key'), REQUEST_AGE],
  });
  return {
    '/agent/sessions': {
      post: {
        ...operation(
          'createSession',
          'Starts a session, or finds one by its key.',
          201,
          json(ref('NewSession')),
        ),
        ...body(ref('NewSessionRequest')),
      },
      get: {
        ...operation('listSessions', "Lists the user's sessions.", 200, json(ref('SessionList'))),
        ...paged,
      },
    },
    '/agent/sessions/{sessionId}': {
      parameters: [session],
      get: {
        ...operation(
          'getSession',
          "Gives a session's state and newest messages.",
          200,
          json(ref('Session')),
        ),
        ...paged,
      },
      delete: operation('deleteSession', 'Erases a session.', 204),
    },
    '/agent/sessions/{sessionId}/messages': {
      parameters: [session],
      post: turn('sendMessage', 'Takes a turn.', 'MessageRequest'),
    },
    '/agent/sessions/{sessionId}/confirmations/{confirmationId}': {
      parameters: [session, parameter('path', 'confirmationId')],
      post: turn('answerConfirmation', 'Approves or declines, and takes a turn.', 'AnswerRequest'),
    },
    '/agent/user': {
      delete: operation('deleteUser', "Erases all of the user's conversations.", 204),
    },
    '/agent/health': {
      get: {
        ...operation('checkHealth', 'Says that the agent runs.', 200, json(ref('Health'))),
        security: [],
      },
    },
    '/agent/ready': {
      get: {
        ...operation(
          'checkReadiness',
          'Says that it reaches its store and tools.',
          200,
          json(ref('Health')),
        ),
        security: [],
      },
    },
  };
}

function describeTool({ manifest: { name, description }, hasSweep }: ProjectTool): Json {
  // A tool has no authentication of its own: Cloud Run's IAM stands in front of it.
  const own = (verb: string, summary: string, answer: Name): Json => ({
    ...operation(`${verb}_${name}`, summary, 200, json(ref(answer))),
    tags: ['tools'],
    security: [],
  });
  const request = {
    type: 'object',
    properties: { args: { $ref: `${SCHEMAS}${name}.args` }, context: ref('ToolContext') },
  };
  return {
    [`/tools/${name}`]: {
      get: own('describe', 'Gives its manifest.', 'Manifest'),
      post: { ...own('call', description, 'ToolResponse'), ...body(request) },
    },
    [`/tools/${name}/plan`]: {
      post: { ...own('plan', 'Checks a call, and has no effect.', 'ToolPlan'), ...body(request) },
    },
    [`/tools/${name}/recover`]: {
      post: {
        ...own('recover', 'Says what became of a call, and never starts one.', 'ToolResponse'),
        ...body(request),
      },
    },
    ...(hasSweep && {
      [`/tools/${name}/sweep`]: { post: own('sweep', 'Settles what is pending.', 'SweepResult') },
    }),
  };
}

function operation(operationId: string, summary: string, status: number, content?: Json): Json {
  const problem = {
    description: 'A problem.',
    content: { 'application/problem+json': { schema: ref('Problem') } },
  };
  return {
    operationId,
    summary,
    tags: ['agent'],
    responses: { [status]: { description: 'Done.', content }, default: problem },
  };
}

function describeSchemas(): Json {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(schemas)) registry.add(schema, { id });
  // As input, an object is open, so a later release may add to it.
  const generated = z.toJSONSchema(registry, { io: 'input', uri: (id) => SCHEMAS + id }).schemas;
  return Object.fromEntries(
    Object.entries(generated).map(([name, { $schema, $id, ...schema }]) => [name, schema]),
  );
}

/** A recursive schema refers to its own root, which is now a component. */
function describeArguments({ manifest }: ProjectTool): [string, unknown] {
  const name = `${manifest.name}.args`;
  const { $schema, ...schema } = manifest.parameters;
  const moved: unknown = JSON.parse(JSON.stringify(schema), (key, value: unknown) =>
    key === '$ref' && typeof value === 'string' ? value.replace(/^#/, SCHEMAS + name) : value,
  );
  return [name, moved];
}
