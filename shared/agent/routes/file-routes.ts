import { fileQuery } from '../../api/requests.js';
import { HttpProblem } from '../../http/problem.js';
import { readRawBody } from '../../http/read-body.js';
import { shorten } from '../../values/json.js';
import { requireSession } from '../sessions/access.js';
import {
  fileNotFound,
  keepFile,
  listKept,
  requireFile,
  requireFiles,
  type JudgedFile,
} from '../sessions/files.js';
import type { Storage } from '../sessions/storage.js';
import type { Settings } from '../settings.js';
import { Draft, Snapshot } from '../storage/draft.js';
import { maskInData } from '../storage/mask.js';
import { findItem, reachThrough } from './find-items.js';
import type { RouteContext, Routes } from './route.js';

// The most that Vertex takes inline.
export const LARGEST_FILE = 7_000_000;

export async function describeFile(
  settings: Settings,
  name: string,
  bytes: Buffer,
): Promise<JudgedFile> {
  if (bytes.length > LARGEST_FILE)
    throw new HttpProblem(413, 'body_too_large', 'A file may have 7 MB.');
  const { judgeFile } = await import('./judge-file.js');
  const plain = (name.split(/[/\\]/).at(-1) ?? '').replace(/\p{C}/gu, '').trim() || 'file';
  return { ...(await judgeFile(bytes)), bytes, name: shorten(maskInData(settings, plain), 200) };
}

export function fileRoutes(
  storage: Storage,
  settings: Settings,
): Routes<`${string}/files${string}`> {
  const { database, bucket } = storage;

  async function serve({ response, fileId }: RouteContext, sessionId: string): Promise<'streamed'> {
    const kept = listKept((await database.files.get(sessionId))?.data);
    const { key, name, type } = requireFile(kept, fileId);
    const bytes = await bucket.read(key);
    if (!bytes) throw fileNotFound();
    const escaped = Buffer.from(name).toString('hex').replace(/../g, '%$&');
    response.writeHead(200, {
      'content-type': type,
      'content-length': bytes.length,
      // A PDF can hold a script, so none is ever shown as a page of this origin.
      'content-disposition': `attachment; filename*=UTF-8''${escaped}`,
      'content-security-policy': "sandbox; default-src 'none'",
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
    response.end(bytes);
    return 'streamed';
  }

  return {
    async 'POST /sessions/{sessionId}/files'(context, { readQuery }) {
      const { name } = readQuery(fileQuery);
      requireFiles(settings);
      const session = requireSession(await database.sessions.get(context.sessionId), context);
      const bytes = await readRawBody(context.request, { maxBytes: LARGEST_FILE });
      const fileId = await keepFile(
        storage,
        settings,
        session,
        await describeFile(settings, name, bytes),
      );
      return { status: 201, body: { fileId } };
    },
    async 'GET /sessions/{sessionId}/files/{fileId}'(context) {
      return serve(
        context,
        requireSession(await database.sessions.get(context.sessionId), context).id,
      );
    },
    async 'GET /inbox/{itemId}/files/{fileId}'(context) {
      const draft = new Draft(new Snapshot(database.store));
      const item = await findItem(draft, database, context, { toAct: false });
      const { session } = await reachThrough(database, context.id, item, context.log);
      if (!session) throw fileNotFound();
      return serve(context, session.id);
    },
  };
}
