import * as z from 'zod';

/** What the table says of one route. */
export interface Row {
  operationId: string;
  summary: string;
  /** A signed-in user by default. */
  caller?: 'anyone' | 'queue';
  headers?: ('Idempotency-Key' | 'X-Request-Age' | 'Prefer')[];
  query?: z.ZodObject | z.ZodLazy<z.ZodObject>;
  body?: z.ZodType;
  /** Which way a file travels, in place of JSON. */
  file?: 'request' | 'response';
  /** Its JSON is written as it is read. */
  isPiped?: true;
  /** By status. `null` is no JSON. */
  responses: Record<number, z.ZodType | null>;
  /** What a 200 may be as server-sent events. */
  stream?: { description: string; event?: z.ZodType };
  /** By status, the codes that a caller should be ready for. */
  problems?: Record<number, string>;
}

export const optional = z.string().optional();
export const cursor = optional.describe("The last page's `nextCursor`.");

export const NO_QUEUE = { 501: '`queue_not_configured`: the agent was deployed without a queue.' };
export const QUEUE_FULL = { 429: '`queue_full`: too much is queued for this session.' };
