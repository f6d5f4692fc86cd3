import type { StreamedEvent, Turn, TurnEvent } from '../api/agent-api.js';
import type { Reply, Route, RouteInput, RouteWith } from '../api/route-types.js';
import { AgentError, readProblem, unreachable } from './agent-error.js';
import { writeHeaderList, writeHeaderText } from './header-text.js';
import { untilSilent } from './until-silent.js';
import { withRetries } from './with-retries.js';

export interface ClientOptions {
  /** The agent's URL, such as `http://127.0.0.1:8080/agent`. */
  url: string;
  /** For a backend: the user that it speaks for. */
  userId?: string;
  roles?: string[];
  /** A bearer token. A function is called for each request, so it can give a fresh one. */
  token?: string | (() => string | Promise<string>);
  /** The user's language, such as `es-MX`, and their zone, such as `America/Mexico_City`. */
  locale?: string;
  timeZone?: string;
  headers?: Record<string, string>;
  /** After a lost connection, a 429 or a 5xx. 3 by default. */
  retries?: number;
  fetch?: typeof fetch;
}

/** After `retry`, the turn's events start again: drop the text shown so far. */
export type ClientEvent = TurnEvent | { type: 'retry' };

export interface TurnOptions {
  /** Streams the turn. */
  onEvent?: (event: ClientEvent) => void;
  /** A random one by default. Give the id of a webhook's message, and a redelivery is harmless. */
  idempotencyKey?: string;
  /** Stops waiting. The turn itself goes on. */
  signal?: AbortSignal;
}

export interface MessageOptions extends TurnOptions {
  /** The ids that `upload` gave. */
  files?: string[];
  /** What the user is looking at, as JSON of up to 4,000 characters. */
  page?: unknown;
}

export type QueueOptions = Omit<TurnOptions, 'onEvent'>;

export type Sending = TurnOptions & { queued?: boolean; waitedSince?: number; file?: Blob };

/** The route's JSON. A 202 only says that the request was taken. */
export type Answer<R extends Route> =
  R extends RouteWith<{ file: 'response' }>
    ? Blob
    : [Exclude<Reply<R>, { status: 202 }>] extends [never]
      ? unknown
      : Exclude<Reply<R>, { status: 202 }>['body'];

export type Requester = <R extends Route>(
  route: R,
  input: RouteInput<R>,
  sending?: Sending,
) => Promise<Answer<R>>;

// A stream has a heartbeat every 15 s. Any other write may be silent for as long as Cloud Run allows.
const SILENCE_MS = { usual: 30_000, write: 330_000 };

type AnyInput = { body?: object; query?: Record<string, string | undefined> };

/** Sends one request to the agent, with the caller's identity and with retries. */
export function createRequester(options: ClientOptions): Requester {
  const { userId, roles, token, locale, timeZone, retries = 3, fetch: send = fetch } = options;
  const url = options.url.replace(/\/+$/, '');

  return async function request<R extends Route>(
    route: R,
    input: RouteInput<R>,
    turn: Sending = {},
  ): Promise<Answer<R>> {
    const { body, query = {}, ...ids } = input as AnyInput;
    const [method, template = ''] = route.split(' ');
    const path = withQuery(fillPath(template, ids), query);
    const { idempotencyKey, onEvent, signal, queued, waitedSince, file } = turn;
    const writtenAt = waitedSince ?? Date.now();
    let attempts = 0;
    const isPrompt = onEvent || method === 'GET' || route === 'POST /sessions';
    async function attempt(signal: AbortSignal, onBytes: () => void): Promise<unknown> {
      const isRetry = attempts++ > 0 || waitedSince !== undefined;
      const bearer = typeof token === 'function' ? await token() : token;
      const headers = new Headers({
        ...(body && { 'content-type': 'application/json' }),
        ...(userId && { 'x-user-id': writeHeaderText(userId) }),
        ...(roles?.length && { 'x-user-roles': writeHeaderList(roles) }),
        ...(locale && { 'x-user-locale': locale }),
        ...(timeZone && { 'x-user-time-zone': timeZone }),
        ...(bearer && { authorization: `Bearer ${bearer}` }),
        ...(idempotencyKey && { 'idempotency-key': writeHeaderText(idempotencyKey) }),
        // By this the agent tells a yes that was written before its summary was sent.
        ...(idempotencyKey &&
          isRetry && { 'x-request-age': `${Math.max(1, Date.now() - writtenAt)}` }),
        ...(onEvent && { accept: 'text/event-stream' }),
        ...(queued && { prefer: 'respond-async' }),
        ...options.headers,
      });
      const lost = (cause: unknown): never => {
        throw unreachable(url, cause);
      };
      const response = await send(url + path, {
        method,
        headers,
        body: file ?? JSON.stringify(body),
        signal,
      }).catch(lost);
      onBytes();
      if (!response.ok) throw await readProblem(response);
      if (onEvent && response.body)
        return (await readTurn(readEvents(response.body, onBytes), onEvent)) ?? lost(undefined);
      if (route.endsWith('{fileId}')) return response.blob().catch(lost);
      return response.status === 204 ? undefined : response.json().catch(lost);
    }
    const silenceMs = SILENCE_MS[isPrompt ? 'usual' : 'write'];
    return (await withRetries(() => untilSilent(silenceMs, signal, attempt), {
      retries,
      signal,
      onRetry: () => onEvent?.({ type: 'retry' }),
    })) as Answer<R>;
  };
}

/** Gives nothing if the stream ends before the turn does. */
async function readTurn(
  events: AsyncIterable<unknown>,
  onEvent: (event: TurnEvent) => void,
): Promise<Turn | undefined> {
  for await (const event of events as AsyncIterable<StreamedEvent>) {
    if (event.type === 'error') throw new AgentError(event);
    onEvent(event);
    if (event.type === 'done') {
      const { type, ...turn } = event;
      return turn;
    }
  }
  return undefined;
}

function fillPath(template: string, ids: Record<string, string>): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(String(ids[name])));
}

function withQuery(path: string, values: Record<string, string | undefined>): string {
  const given = Object.entries(values).filter(
    (pair): pair is [string, string] => pair[1] !== undefined,
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given).toString()}` : path;
}

// Browsers have randomUUID only on secure pages.
export function randomKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** The data of the agent's server-sent events, each of which is one line of JSON. */
async function* readEvents(
  body: ReadableStream<Uint8Array>,
  onBytes: () => void,
): AsyncGenerator<unknown> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = '';
  try {
    for (;;) {
      // To the caller, a connection that broke is a stream that ended early.
      const chunk = await reader.read().catch(() => undefined);
      if (!chunk || chunk.done) return;
      onBytes();
      const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split('\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines) if (line.startsWith('data:')) yield JSON.parse(line.slice(5));
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
