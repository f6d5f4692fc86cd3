import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { AuditRecord } from '../../api/staff-api.js';
import type { Collection } from '../../store/collection/collection.js';
import type { StoredDocument } from '../../store/store.js';
import { readAll } from '../conversation/read-newer.js';
import { viewFile } from '../conversation/views.js';
import { findUsable } from '../model/earlier.js';
import { listKept } from '../sessions/files.js';
import type { Storage } from '../sessions/storage.js';
import { hasExpired, parseValues } from '../storage/database.js';
import type { SessionDocument } from '../storage/documents.js';
import { Numbers } from '../storage/numbers.js';
import type { RouteContext, Routes } from './route.js';
import { describeStanding } from './session-routes.js';

const PAGE = 20;

/** It is written as it is read, so it holds a page or a file at a time. A fault cuts it off, as invalid JSON. */
export function exportRoutes({ database, entryLog, bucket }: Storage): Routes<'GET /user/export'> {
  async function* listSessions({ owner, identity }: RouteContext): AsyncGenerator<object> {
    for await (const session of listOwned(database.sessions, owner)) {
      const { id, data } = session;
      const { busy, ...standing } = describeStanding(session);
      // It tells of what tools gave.
      const summary = identity.trusted
        ? findUsable((await database.summaries.get(id))?.data, data)?.text
        : undefined;
      const { replyTo, state } = data;
      const facts = new Numbers(id).show({
        ...standing,
        replyTo,
        state: parseValues(state),
        summary,
      });
      yield {
        ...facts,
        messages: listMessages(session, identity.trusted),
        files: listFiles(session),
      };
    }
  }

  async function* listMessages(
    session: StoredDocument<SessionDocument>,
    withCalls = false,
  ): AsyncGenerator<object> {
    const numbers = new Numbers(session.id);
    for await (const message of readAll(entryLog, session, withCalls)) yield numbers.show(message);
  }

  async function* listFiles({ id }: StoredDocument<SessionDocument>): AsyncGenerator<object> {
    for (const file of listKept((await database.files.get(id))?.data)) {
      const bytes = await bucket.read(file.key);
      if (bytes) yield { ...viewFile(file), base64: bytes.toString('base64') };
    }
  }

  /** With those of what the user did as a guest, in a session that is theirs now. */
  async function* listRecords(owner: string): AsyncGenerator<AuditRecord> {
    for await (const { data } of listOwned(database.audit, owner))
      yield JSON.parse(data.record) as AuditRecord;
    for await (const {
      id,
      data: { firstOwner = owner },
    } of listOwned(database.sessions, owner)) {
      if (firstOwner === owner) continue;
      for await (const { data } of listOwned(database.audit, firstOwner)) {
        const record = JSON.parse(data.record) as AuditRecord;
        if (record.sessionId === id) yield record;
      }
    }
  }

  /** As elsewhere, only a trusted caller sees what tools were given and gave, and who staff are. */
  async function* listAudit({ owner, identity }: RouteContext): AsyncGenerator<object> {
    for await (const record of listRecords(owner)) {
      const { id, sessionId, tool, createdAt, summaries } = record;
      const { result, ...outcome } = record.outcome;
      yield identity.trusted ? record : { id, sessionId, tool, createdAt, summaries, outcome };
    }
  }

  return {
    async 'GET /user/export'(context) {
      const { response, owner, identity } = context;
      const state = new Numbers(owner).show(
        parseValues((await database.users.get(owner))?.data.state),
      );
      const all = {
        userId: identity.userId,
        state,
        sessions: listSessions(context),
        audit: listAudit(context),
      };
      response.writeHead(200, {
        'content-type': 'application/json',
        'content-disposition': 'attachment; filename=export.json',
        'cache-control': 'no-store',
      });
      await pipeline(Readable.from(streamJson(all), { objectMode: false }), response).catch(
        (error: unknown) => context.log.warn('An export was cut off', { error }),
      );
      return 'streamed' as const;
    },
  };
}

async function* listOwned<Data extends { owner: string; expiresAt: Date }>(
  collection: Collection<Data>,
  owner: string,
): AsyncGenerator<StoredDocument<Data>> {
  for (let after: { id: string } | undefined; ;) {
    const page = await collection.query({ where: [['owner', '==', owner]], after, limit: PAGE });
    yield* page.filter(({ data }) => !hasExpired(data));
    const last = page[PAGE - 1];
    if (!last) return;
    after = { id: last.id };
  }
}

/** An object whose generators stand for lists. */
async function* streamJson(object: object): AsyncGenerator<string> {
  const isList = ([, value]: [string, unknown]): boolean => Symbol.asyncIterator in Object(value);
  const fields = Object.entries(object);
  yield JSON.stringify(Object.fromEntries(fields.filter((field) => !isList(field)))).slice(0, -1);
  for (const [name, items] of fields.filter(isList)) {
    yield `,"${name}":[`;
    let count = 0;
    for await (const item of items as AsyncIterable<object>) {
      if (count++ > 0) yield ',';
      yield* streamJson(item);
    }
    yield ']';
  }
  yield '}';
}
