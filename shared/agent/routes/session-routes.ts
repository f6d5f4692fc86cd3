import type {
  SessionDetail,
  SessionList,
  SessionSummary,
  SessionUpdate,
  Waiting,
} from '../../api/agent-api.js';
import { sendJson } from '../../http/create-handler.js';
import { readBody } from '../../http/read-body.js';
import type { StoredDocument } from '../../store/store.js';
import { callId } from '../actions/action.js';
import type { Actions } from '../actions/actions.js';
import type { Jobs } from '../jobs/jobs.js';
import { deleteSession, deleteUser } from '../sessions/delete-session.js';
import { handOverId, readHandOver } from '../sessions/hand-over.js';
import { isLive, openSession, requireSession } from '../sessions/open-session.js';
import type { Storage } from '../sessions/session-store.js';
import { readStillWaiting, type WaitingCall } from '../sessions/waiting-list.js';
import { hasExpired, parseValues, type Database } from '../storage/database.js';
import type { OpenHandOver, SessionDocument } from '../storage/documents.js';
import { sessionNotFound } from '../storage/problems.js';
import { readCursor, readMessages } from './read-messages.js';
import { newSessionSchema } from './request-bodies.js';
import type { RouteContext, Routes } from './route.js';

const PAGE_SESSIONS = 50;

export function sessionRoutes(storage: Storage, actions: Actions, jobs: Jobs): Routes {
  return {
    async 'POST /sessions'({ owner, request, response }) {
      const wanted = await readBody(request, newSessionSchema);
      sendJson(response, 201, { sessionId: await openSession(storage, actions, owner, wanted) });
    },
    'GET /sessions': (context) => listSessions(storage.database, context),
    'GET /sessions/{sessionId}': (context) => showSession(storage, jobs, context),
    async 'DELETE /sessions/{sessionId}'({ owner, sessionId, response }) {
      // One that has expired or is half deleted can still be deleted.
      const session = await storage.database.sessions.get(sessionId);
      if (session?.data.owner !== owner) throw sessionNotFound();
      await deleteSession(storage, actions, session);
      response.writeHead(204).end();
    },
    async 'DELETE /user'({ owner, response }) {
      await deleteUser(storage, actions, owner);
      response.writeHead(204).end();
    },
  };
}

async function listSessions(
  { sessions }: Database,
  { owner, query, response }: RouteContext,
): Promise<void> {
  const [time, id] = readCursor(query, /^(\d{1,15})-([0-9a-f]{32})$/);
  const found = await sessions.query({
    where: [['owner', '==', owner]],
    orderBy: 'lastUsedAt',
    descending: true,
    after: id ? { id, value: new Date(Number(time)) } : undefined,
    limit: PAGE_SESSIONS + 1,
  });
  const page = found.slice(0, PAGE_SESSIONS);
  const last = found.length > page.length ? page.at(-1) : undefined;
  sendJson(response, 200, {
    sessions: page.filter((session) => isLive(session.data)).map(summarize),
    nextCursor: last && `${last.data.lastUsedAt.getTime()}-${last.id}`,
  } satisfies SessionList);
}

async function showSession(
  { database, entryLog }: Storage,
  jobs: Jobs,
  context: RouteContext,
): Promise<void> {
  const { identity, owner, sessionId, query, response } = context;
  const { store, sessions, users } = database;
  // Pages poll with `after`, so that costs one read when nothing is new, and has no `state`.
  const isPoll = query.has('after');
  const read = await store.getMany([
    sessions.ref(sessionId),
    ...(isPoll ? [] : [users.ref(owner)]),
  ]);
  const session = requireSession(sessions.open(read[0]), owner);
  jobs.revive(session.data);

  const update = {
    ...describeStanding(session),
    ...(await readMessages(entryLog, session, query, identity)),
  };
  if (isPoll) return sendJson(response, 200, update satisfies SessionUpdate);
  const state = {
    session: parseValues(session.data.state),
    user: parseValues(users.open(read[1])?.data.state),
  };
  sendJson(response, 200, { ...update, state } satisfies SessionDetail);
}

function describeStanding(
  session: StoredDocument<SessionDocument>,
): Omit<SessionUpdate, 'messages' | 'latestCursor'> {
  const { confirmation, leaseUntil, taken = [] } = session.data;
  const open = confirmation && !hasExpired(confirmation) ? confirmation : undefined;
  return {
    ...summarize(session),
    confirmation: open && { id: open.id, summary: open.summary },
    busy: taken.length > 0 || (leaseUntil !== null && leaseUntil.getTime() > Date.now()),
    waiting: describeWaiting(session.data),
  };
}

function describeWaiting(session: SessionDocument): Waiting[] {
  const times = ({
    createdAt,
    endsAt,
  }: WaitingCall | OpenHandOver): Pick<Waiting, 'createdAt' | 'expiresAt'> => ({
    createdAt: new Date(createdAt).toISOString(),
    expiresAt: new Date(endsAt).toISOString(),
  });
  const calls = readStillWaiting(session).map((call): Waiting => ({
    id: callId(call),
    status: call.itemId ? 'with_staff' : call.status,
    text: call.receipt?.text,
    ...times(call),
  }));
  const handOver = readHandOver(session);
  if (!handOver) return calls;
  return [...calls, { id: handOverId(handOver), status: 'handed_over', ...times(handOver) }];
}

function summarize({ id, data }: StoredDocument<SessionDocument>): SessionSummary {
  return {
    sessionId: id,
    createdAt: data.createdAt.toISOString(),
    lastUsedAt: data.lastUsedAt.toISOString(),
  };
}
