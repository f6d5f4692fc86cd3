import * as z from 'zod';
import type { Row } from '../../shared/api/route-row.js';
import { ROUTE_TABLE } from '../../shared/api/route-table.js';
import { describeSchema, type Json } from './components.js';
import { body, json, operation } from './operation.js';

const HEADERS = {
  'Idempotency-Key': {},
  'X-Request-Age': {
    description: "Milliseconds since the client's first attempt at this request.",
    schema: { type: 'integer', minimum: 0 },
  },
  Prefer: { description: 'With `respond-async`, the message is queued and the answer is 202.' },
};
const FILE = { 'application/octet-stream': { schema: {} } };
const SECURITY = { anyone: [], queue: [{ tasksAccount: [] }] };

export function describeAgent(): Json {
  const paths: Record<string, Json> = {};
  for (const [route, row] of Object.entries<Row>(ROUTE_TABLE)) {
    const [method = '', path = ''] = route.split(' ');
    const ids = path.match(/(?<=\{)\w+/g)?.map((name) => parameter('path', name, true));
    const item = (paths[`/agent${path}`] ??= { ...(ids && { parameters: ids }) });
    item[method.toLowerCase()] = describeRow(row);
  }
  return paths;
}

function describeRow(row: Row): Json {
  const { operationId, summary, caller, headers = [], query, problems } = row;
  const parameters = [
    ...headers.map((name) => ({ ...parameter('header', name), ...HEADERS[name] })),
    ...(query ? describeQuery(query) : []),
  ];
  return {
    ...operation(operationId, summary, describeAnswers(row), problems),
    ...(row.body && body(describeSchema(row.body))),
    ...(row.file === 'request' && { requestBody: { required: true, content: FILE } }),
    ...(parameters.length > 0 && { parameters }),
    ...(caller && { security: SECURITY[caller] }),
  };
}

function describeQuery(query: z.ZodType): Json[] {
  const { properties = {}, required = [] } = z.toJSONSchema(query, { io: 'input' });
  return Object.entries(properties).map(([name, field]) => ({
    ...parameter('query', name, required.includes(name)),
    description: (field as Json).description,
  }));
}

function describeAnswers({ responses, stream, file }: Row): Record<number, Json | undefined> {
  if (file === 'response') return { 200: FILE };
  const answers = Object.fromEntries(
    Object.entries(responses).map(([status, schema]) => [
      status,
      schema ? json(describeSchema(schema)) : undefined,
    ]),
  );
  if (!stream) return answers;
  const events = {
    schema: { type: 'string', description: `Server-sent events. ${stream.description}` },
    // OpenAPI 3.1 has no field of its own for a stream's events.
    ...(stream.event && { 'x-event-schema': describeSchema(stream.event) }),
  };
  return { ...answers, 200: { ...answers[200], 'text/event-stream': events } };
}

function parameter(place: string, name: string, required = false): Json {
  return { in: place, name, required, schema: { type: 'string' } };
}
