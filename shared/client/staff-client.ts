import type { Route, RouteInput } from '../api/route-types.js';
import type { AuditPage, InboxDetail, InboxList } from '../api/staff-api.js';
import { randomKey, type QueueOptions, type Requester } from './create-requester.js';

export type NoteOptions = QueueOptions & { note?: string };

/** Whoever is not the first to answer or close an item gets an `AgentError`, `already_answered`. */
export interface InboxHandle {
  id: string;
  /** The item with its conversation. `after` is a `latestCursor`, and `cursor` a `nextCursor`. */
  read(options?: { cursor?: string; after?: string }): Promise<InboxDetail>;
  download(fileId: string): Promise<Blob>;
  approve(options?: NoteOptions): Promise<void>;
  /** The user is told the note. */
  refuse(options?: NoteOptions): Promise<void>;
  /** Says whether the effect of a stuck call took place. `result` stands for the tool's. */
  resolve(options: NoteOptions & { happened: boolean; result?: unknown }): Promise<void>;
  /** Writes to the user, during a hand-over. */
  send(text: string, options?: QueueOptions): Promise<void>;
  /** Hands the conversation back, and the model reads the note. Or ends a stuck call with nothing in doubt, or takes a failure off its list. */
  close(options?: NoteOptions): Promise<void>;
}

export interface AuditQuery {
  userId?: string;
  tool?: string;
  since?: Date | string;
  until?: Date | string;
  cursor?: string;
}

export interface StaffClient {
  /** What waits for one of the caller's roles. */
  listInbox(options?: { cursor?: string }): Promise<InboxList>;
  /** What those roles approved and was then not done, until somebody closes it. */
  listFailed(options?: { cursor?: string }): Promise<InboxList>;
  /** @example await client.inboxItem(items[0].id).approve({ note: 'Checked with the shop.' }); */
  inboxItem(id: string): InboxHandle;
  listAudit(query?: AuditQuery): Promise<AuditPage>;
}

export function createStaffClient(request: Requester): StaffClient {
  async function post<R extends Route>(
    route: R,
    input: RouteInput<R>,
    options: QueueOptions = {},
  ): Promise<void> {
    const idempotencyKey = options.idempotencyKey || randomKey();
    await request(route, input, { idempotencyKey, signal: options.signal });
  }

  function inboxItem(itemId: string): InboxHandle {
    const answer = (approve: boolean) => (options?: NoteOptions) =>
      post(
        'POST /inbox/{itemId}/answer',
        { itemId, body: { approve, note: options?.note } },
        options,
      );
    return {
      id: itemId,
      read: ({ cursor, after } = {}) =>
        request('GET /inbox/{itemId}', { itemId, query: { cursor, after } }),
      download: (fileId) => request('GET /inbox/{itemId}/files/{fileId}', { itemId, fileId }),
      approve: answer(true),
      refuse: answer(false),
      resolve: ({ happened, result, note, ...options }) =>
        post('POST /inbox/{itemId}/resolve', { itemId, body: { happened, result, note } }, options),
      send: (text, options) =>
        post('POST /inbox/{itemId}/messages', { itemId, body: { text } }, options),
      close: (options) =>
        post('POST /inbox/{itemId}/close', { itemId, body: { note: options?.note } }, options),
    };
  }

  return {
    inboxItem,
    listInbox: ({ cursor } = {}) => request('GET /inbox', { query: { cursor } }),
    listFailed: ({ cursor } = {}) => request('GET /inbox/failed', { query: { cursor } }),
    listAudit: ({ since, until, ...query } = {}) =>
      request('GET /audit', { query: { ...query, since: toIso(since), until: toIso(until) } }),
  };
}

function toIso(time: Date | string | undefined): string | undefined {
  return time instanceof Date ? time.toISOString() : time;
}
