import * as z from 'zod';
import type { Reply, Route, RouteWith, SchemaOf } from '../../api/route-types.js';
import type { Identity } from '../../auth/identity.js';
import { sendJson, type HttpExchange } from '../../http/create-handler.js';
import { HttpProblem } from '../../http/problem.js';
import { readBody, type BodyLimit } from '../../http/read-body.js';
import type { Caller } from '../sessions/access.js';

/** An authenticated request. An id that the route's path lacks is `''`. */
export interface RouteContext extends Omit<HttpExchange, 'query'>, Caller {
  arrivedAt: number;
  identity: Identity;
  sessionId: string;
  /** The other id in its path: of a confirmation, an item or something that waits. */
  id: string;
  fileId: string;
}

export type Query<Name> = { get: (name: Name) => string | null };

/** A handler names its row's schema, so that the table itself stays out of the function. */
export interface Readers<R extends Route> {
  readBody: (
    schema: SchemaOf<R, 'body'>,
    limit?: BodyLimit,
  ) => Promise<z.infer<SchemaOf<R, 'body'>>>;
  readQuery: (schema: SchemaOf<R, 'query'>) => z.infer<SchemaOf<R, 'query'>>;
  query: Query<
    R extends RouteWith<{ query: object }> ? keyof z.infer<SchemaOf<R, 'query'>> : never
  >;
}

export type RouteReply<R extends Route> =
  | (Reply<R> & { headers?: Record<string, string> })
  | (R extends RouteWith<{ stream: object } | { file: 'response' } | { isPiped: true }>
      ? 'streamed'
      : never);

type ServiceRoute = RouteWith<{ caller: string }>;

/** The handlers of the users' routes that match `Pattern`. */
export type Routes<Pattern = string> = {
  [R in Extract<Exclude<Route, ServiceRoute>, Pattern>]: (
    context: RouteContext,
    readers: Readers<R>,
  ) => Promise<RouteReply<R>>;
};

/** No user calls these, and each has its own way to know who does. By path, and all for `POST`. */
export type ServiceRoutes = {
  [R in ServiceRoute as R extends `POST ${infer Path}` ? Path : never]: (
    exchange: HttpExchange,
  ) => Promise<void>;
};

/** Sends what `handle` gives, which must fit the row of `R`. */
export async function respond<R extends Route>(
  { request, response, query }: HttpExchange,
  handle: (readers: Readers<R>) => Promise<RouteReply<R>>,
): Promise<void> {
  const readers = {
    query,
    readBody: (schema: z.ZodType, limit?: BodyLimit) => readBody(request, schema, limit),
    readQuery(schema: z.ZodType): unknown {
      const { data, error } = schema.safeParse(Object.fromEntries(query));
      if (error) throw new HttpProblem(400, 'invalid_request', z.prettifyError(error));
      return data;
    },
  };
  const reply = (await handle(readers as Readers<R>)) as
    { status: number; body?: unknown; headers?: Record<string, string> } | 'streamed';
  if (reply === 'streamed') return;
  if (reply.body === undefined) response.writeHead(reply.status, reply.headers).end();
  else sendJson(response, reply.status, reply.body, reply.headers);
}
