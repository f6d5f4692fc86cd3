import type {
  Features,
  SessionDetail,
  SessionList,
  SessionUpdate,
  Turn,
} from '../api/agent-api.js';
import type { Route, RouteInput } from '../api/route-types.js';
import type { UserExport } from '../api/staff-api.js';
import { AgentError } from './agent-error.js';
import { createLines } from './create-lines.js';
import {
  createRequester,
  randomKey,
  type Answer,
  type ClientOptions,
  type MessageOptions,
  type QueueOptions,
  type Sending,
  type TurnOptions,
} from './create-requester.js';
import { createStaffClient, type StaffClient } from './staff-client.js';
import { watchSession, type WatchOptions } from './watch-session.js';
import { mayPass } from './with-retries.js';

const MISSED_FOR_MS = 600_000;

/** One session's messages, answers and events go out one at a time, in the order of the calls. */
export interface Session {
  id: string;
  send(text: string, options?: MessageOptions): Promise<Turn>;
  /** @example await session.send('It came like this.', { files: [await session.upload(photo)] }); */
  upload(file: Blob, options?: { name?: string; signal?: AbortSignal }): Promise<string>;
  download(fileId: string): Promise<Blob>;
  approve(confirmationId: string, options?: TurnOptions): Promise<Turn>;
  decline(confirmationId: string, options?: TurnOptions): Promise<Turn>;
  /** Resolves once the message is stored. Its reply comes by `watch`, or the agent's `deliver`. */
  queue(text: string, options?: Omit<MessageOptions, 'onEvent'>): Promise<void>;
  /** For a backend: adds a fact to the conversation. With `respond`, the model tells the user. */
  sendEvent(text: string, options?: QueueOptions & { respond?: boolean }): Promise<void>;
  /** @example for await (const { messages } of session.watch({ signal })) show(messages); */
  watch(options?: WatchOptions): AsyncIterable<SessionUpdate>;
  read(options?: { cursor?: string }): Promise<SessionDetail>;
  /** Takes back a call that is with staff or can be cancelled, or ends a hand-over, by its id in `waiting`. */
  withdraw(waitingId: string): Promise<void>;
  /** For a user who has just signed in: takes the session that they had as a guest. */
  claim(guestToken: string): Promise<void>;
  delete(): Promise<void>;
}

export interface Client extends StaffClient {
  /** The same `key` gives this user's same session again. */
  createSession(options?: { key?: string; replyTo?: string }): Promise<Session>;
  session(id: string): Session;
  listSessions(options?: { cursor?: string }): Promise<SessionList>;
  /** Gives the `token` for a visitor's client. */
  createGuest(): Promise<{ token: string }>;
  /** Whether the agent takes guests and files. It needs no user. */
  readFeatures(): Promise<Features>;
  exportUser(): Promise<UserExport>;
  deleteUser(): Promise<void>;
  /** Has the agent look at a waiting call again. Gives `false` for text that is not a ticket. */
  wake(ticket: string): Promise<boolean>;
}

/**
 * A client for browsers and servers. Every turn has an idempotency key, so its retries are safe.
 *
 * @example
 * const session = await createClient({ url, userId: 'demo' }).createSession();
 * const { reply } = await session.send('I want to pay my bill');
 */
export function createClient(options: ClientOptions): Client {
  const request = createRequester(options);
  const inOrder = createLines();
  // A turn whose answer never came may have asked something. The next input is dated before it, so
  // that a yes cannot pass for the answer to a summary that nobody saw.
  const missedSince = new Map<string, number>();

  function session(sessionId: string): Session {
    const takeTurn = <R extends Route>(
      route: R,
      input: RouteInput<R>,
      turn: Sending = {},
    ): Promise<Answer<R>> =>
      inOrder(sessionId, turn.signal, async (waitedSince) => {
        const missed = missedSince.get(sessionId) ?? 0;
        const startedAt = Date.now() - missed < MISSED_FOR_MS ? missed : waitedSince;
        const sending = {
          ...turn,
          idempotencyKey: turn.idempotencyKey || randomKey(),
          waitedSince: startedAt,
        };
        const now = Date.now();
        missedSince.delete(sessionId);
        return request(route, input, sending).catch((error: unknown) => {
          const wasRefused = error instanceof AgentError && !mayPass(error.status);
          if (!wasRefused) missedSince.set(sessionId, startedAt ?? now);
          throw error;
        });
      });
    const send = (
      text: string,
      { files, page, ...turn }: Sending & MessageOptions = {},
    ): Promise<Turn> =>
      takeTurn(
        'POST /sessions/{sessionId}/messages',
        { sessionId, body: { text, files, page } },
        turn,
      );
    const read = (
      query: { cursor?: string; after?: string },
      signal?: AbortSignal,
    ): Promise<SessionUpdate> =>
      request('GET /sessions/{sessionId}', { sessionId, query }, { signal });
    const answer = (approve: boolean) => (confirmationId: string, turn?: TurnOptions) =>
      takeTurn(
        'POST /sessions/{sessionId}/confirmations/{confirmationId}',
        { sessionId, confirmationId, body: { approve } },
        turn,
      );
    return {
      id: sessionId,
      send,
      async upload(file, { name = (file as Partial<File>).name, signal } = {}) {
        const input = { sessionId, query: { name } };
        return (await request('POST /sessions/{sessionId}/files', input, { file, signal })).fileId;
      },
      download: (fileId) =>
        request('GET /sessions/{sessionId}/files/{fileId}', { sessionId, fileId }),
      approve: answer(true),
      decline: answer(false),
      queue: async (text, turn) => void (await send(text, { ...turn, queued: true })),
      async sendEvent(text, { respond, ...turn } = {}) {
        const input = { sessionId, body: { text, respond } };
        await takeTurn('POST /sessions/{sessionId}/events', input, { ...turn, queued: true });
      },
      watch: (watching = {}) =>
        watchSession((after) => read({ after: after || undefined }, watching.signal), watching),
      // Only a read with `after` lacks the state.
      read: ({ cursor } = {}) => read({ cursor }) as Promise<SessionDetail>,
      withdraw: (waitingId) =>
        request('DELETE /sessions/{sessionId}/waiting/{waitingId}', { sessionId, waitingId }),
      claim: async (guestToken) =>
        void (await takeTurn('POST /sessions/{sessionId}/claim', {
          sessionId,
          body: { guestToken },
        })),
      delete: () => (
        missedSince.delete(sessionId),
        request('DELETE /sessions/{sessionId}', { sessionId })
      ),
    };
  }

  return {
    ...createStaffClient(request),
    session,
    createSession: async ({ key, replyTo } = {}) =>
      session((await request('POST /sessions', { body: { key, replyTo } })).sessionId),
    listSessions: ({ cursor } = {}) => request('GET /sessions', { query: { cursor } }),
    createGuest: () => request('POST /guests', {}),
    readFeatures: () => request('GET /features', {}),
    exportUser: () => request('GET /user/export', {}),
    deleteUser: () => (missedSince.clear(), request('DELETE /user', {})),
    wake: (ticket) =>
      request('POST /wakeups', { body: { ticket } }).then(
        () => true,
        (error: unknown) => {
          if (error instanceof AgentError && error.code === 'ticket_not_found') return false;
          throw error;
        },
      ),
  };
}
