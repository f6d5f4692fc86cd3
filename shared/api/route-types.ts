import type * as z from 'zod';
import type { ROUTE_TABLE } from './route-table.js';

type Table = typeof ROUTE_TABLE;

/** A method and a path, such as `GET /sessions/{sessionId}`. */
export type Route = keyof Table;

/** The routes whose rows have these fields. */
export type RouteWith<Fields> = { [R in Route]: Table[R] extends Fields ? R : never }[Route];

/** `never` if the row has none. */
export type SchemaOf<R extends Route, Part extends 'body' | 'query'> =
  Table[R] extends Record<Part, infer Schema extends z.ZodType> ? Schema : never;

type Responses<R extends Route> = Table[R]['responses'];

/** Each status of a route, with its JSON. */
export type Reply<R extends Route> = {
  [Status in keyof Responses<R>]: Responses<R>[Status] extends z.ZodType
    ? { status: Status; body: z.infer<Responses<R>[Status]> }
    : { status: Status; body?: undefined };
}[keyof Responses<R>];

type IdName<Path> = Path extends `${string}{${infer Name}}${infer Rest}`
  ? Name | IdName<Rest>
  : never;

/** What a caller gives: each id in the path by its name, and the row's `body` and `query`. */
export type RouteInput<R extends Route> = Record<IdName<R>, string> & {
  [Part in keyof Table[R] & ('body' | 'query')]: z.input<SchemaOf<R, Part>>;
};
