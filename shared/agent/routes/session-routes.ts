import type {
  SessionDetail,
  SessionList,
  SessionSummary,
  SessionUpdate,
  Waiting,
} from '../../api/agent-api.js';
import { newSessionRequest } from '../../api/requests.js';
import type { StoredDocument } from '../../store/store.js';
import { callId } from '../actions/action.js';
import type { Actions } from '../actions/actions.js';
import type { Jobs } from '../jobs/jobs.js';
import { isLive, mayOpen, requireSession, type Caller } from '../sessions/access.js';
import { deleteSession, deleteUser } from '../sessions/delete-session.js';
import { handOverId, readHandOver } from '../sessions/hand-over.js';
import { openSession } from '../sessions/open-session.js';
import type { Storage } from '../sessions/storage.js';
import { readStillWaiting, type WaitingCall } from '../sessions/waiting-list.js';
import { hasExpired, parseValues, type Database } from '../storage/database.js';
import type { OpenHandOver, SessionDocument } from '../storage/documents.js';
import { Numbers } from '../storage/numbers.js';
import { sessionNotFound } from '../storage/problems.js';
import { readCursor, readMessages } from './read-messages.js';
import type { Query, RouteContext, Routes } from './route.js';

const PAGE_SESSIONS = 50;

export function sessionRoutes(
  storage: Storage,
  actions: Actions,
  jobs: Jobs,
): Routes<`${string} /${'sessions' | 'sessions/{sessionId}' | 'user'}`> {
  return {
    async 'POST /sessions'(caller, { readBody }) {
      const wanted = await readBody(newSessionRequest);
      const sessionId = await openSession(storage, actions, caller, wanted);
      return { status: 201, body: { sessionId } };
    },
    async 'GET /sessions'(caller, { query }) {
      const list = caller.isGuest ? listForGuest : listSessions;
      return { status: 200, body: await list(storage.database, caller, query) };
    },
    async 'GET /sessions/{sessionId}'(context, { query }) {
      return { status: 200, body: await readSession(storage, jobs, context, query) };
    },
    async 'DELETE /sessions/{sessionId}'(context) {
      // One that has expired or is half deleted can still be deleted.
      const session = await storage.database.sessions.get(context.sessionId);
      if (!session || !mayOpen(session.data, context)) throw sessionNotFound();
      await deleteSession(storage, actions, session);
      return { status: 204 };
    },
    async 'DELETE /user'({ owner }) {
      await deleteUser(storage, actions, owner);
      return { status: 204 };
    },
  };
}

async function listSessions(
  { sessions }: Database,
  { owner }: Caller,
  query: Query<'cursor'>,
): Promise<SessionList> {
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
  return {
    sessions: page.filter((session) => isLive(session.data)).map(describeSession),
    nextCursor: last && `${last.data.lastUsedAt.getTime()}-${last.id}`,
  };
}

/** They are few, and some have another owner by now, so they are sorted here and need no index. */
async function listForGuest({ sessions }: Database, caller: Caller): Promise<SessionList> {
  const found = await sessions.query({
    where: [['guest', '==', caller.owner]],
    limit: PAGE_SESSIONS,
  });
  return {
    sessions: found
      .filter(({ data }) => isLive(data) && mayOpen(data, caller))
      .sort((first, second) => +second.data.lastUsedAt - +first.data.lastUsedAt)
      .map(describeSession),
  };
}

async function readSession(
  { database, entryLog }: Storage,
  jobs: Jobs,
  { identity, owner, isGuest, sessionId }: RouteContext,
  query: Query<'after' | 'cursor'>,
): Promise<SessionDetail | SessionUpdate> {
  const { store, sessions, users } = database;
  // Pages poll with `after`, so that costs one read when nothing is new, and has no `state`.
  const isPoll = query.get('after') !== null;
  const read = await store.getMany([
    sessions.ref(sessionId),
    ...(isPoll || isGuest ? [] : [users.ref(owner)]),
  ]);
  const session = requireSession(sessions.open(read[0]), { owner, isGuest });
  jobs.revive(session.data);

  const numbers = new Numbers(sessionId);
  const update = {
    ...numbers.show(describeStanding(session)),
    ...(await readMessages(entryLog, session, query, identity)),
  };
  if (isPoll) return update;
  const state = {
    session: parseValues(session.data.state),
    user: new Numbers(owner).show(parseValues(users.open(read[1])?.data.state)),
  };
  return { ...update, state: numbers.show(state) };
}

export function describeStanding(
  session: StoredDocument<SessionDocument>,
): Omit<SessionUpdate, 'messages' | 'latestCursor'> {
  const { confirmation, leaseUntil, taken = [] } = session.data;
  const open = confirmation && !hasExpired(confirmation) ? confirmation : undefined;
  return {
    ...describeSession(session),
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

function describeSession({ id, data }: StoredDocument<SessionDocument>): SessionSummary {
  return {
    sessionId: id,
    createdAt: data.createdAt.toISOString(),
    lastUsedAt: data.lastUsedAt.toISOString(),
  };
}
