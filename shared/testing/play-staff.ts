// What the testing kit and the evals share in order to act as a member of staff.
import type { IncomingMessage } from 'node:http';
import type { Message, Turn, Waiting } from '../api/agent-api.js';
import type { InboxItem } from '../api/staff-api.js';
import type { Identity } from '../auth/identity.js';
import { createClient, type Client, type Session } from '../client/create-client.js';

const STAFF_HEADER = 'x-played-staff';
const LOOK_EVERY_MS = 20;
const PATIENCE_SECONDS = 120;

export interface StaffMember {
  userId: string;
  roles: string[];
}

/** What reached the user with no request of theirs. `reply` is the model's, and may be empty. */
export type News = Pick<Turn, 'reply' | 'receipts' | 'displays' | 'calls' | 'confirmation'> & {
  messages: Message[];
};

export function connectStaff(
  url: string,
  { userId = 'staff', roles = ['staff'] }: Partial<StaffMember>,
): Client {
  const member = encodeURIComponent(JSON.stringify({ userId, roles }));
  return createClient({ url, retries: 0, headers: { [STAFF_HEADER]: member } });
}

/** Who a client of `connectStaff` speaks for. Only for a server that a test has to itself. */
export function readPlayedStaff({ headers }: IncomingMessage): Identity | undefined {
  const member = headers[STAFF_HEADER];
  if (typeof member !== 'string') return undefined;
  return JSON.parse(decodeURIComponent(member)) as StaffMember;
}

/** The session's oldest item of this kind, among those whose summary fits. */
export async function findInboxItem(
  staff: Client,
  session: Session,
  kind: InboxItem['kind'],
  fits: (summary: string) => boolean = () => true,
): Promise<InboxItem | undefined> {
  let cursor: string | undefined;
  do {
    const { items, nextCursor } = await staff.listInbox({ cursor });
    const found = items.find(
      (item) => item.sessionId === session.id && item.kind === kind && fits(item.summary),
    );
    if (found) return found;
    cursor = nextCursor;
  } while (cursor);
  return undefined;
}

/** Acts, and waits until the user has been told of a call in one of `statuses`, or by staff. */
export async function awaitNews(
  session: Session,
  act: () => unknown,
  statuses: Waiting['status'][] = ['with_staff'],
): Promise<News> {
  const before = await session.read();
  const awaited = before.waiting.filter(({ status }) => statuses.includes(status));
  // Another call may end meanwhile, and its outcome is not the news that is awaited.
  const isAwaited = ({ role, receipts }: Message): boolean =>
    (role === 'staff' || role === 'event') &&
    (receipts?.some(({ id }) => awaited.some((call) => call.id === id)) ?? true);
  await act();

  const messages: Message[] = [];
  const signal = AbortSignal.timeout(PATIENCE_SECONDS * 1000);
  const updates = session.watch({ after: before.latestCursor, intervalMs: LOOK_EVERY_MS, signal });
  for await (const { messages: added, busy, waiting, confirmation } of updates) {
    messages.push(...added);
    // A quiet call ends with no receipt.
    const hasEnded = awaited.some(({ id }) => !waiting.some((call) => call.id === id));
    if (!busy && (hasEnded || messages.some(isAwaited)))
      return { ...gather(messages), confirmation };
  }
  throw new Error(`The user was told nothing within ${PATIENCE_SECONDS} seconds.`);
}

function gather(messages: Message[]): News {
  return {
    reply: messages.flatMap(({ role, text }) => (role === 'model' ? text : [])).join('\n\n'),
    receipts: messages.flatMap(({ receipts = [] }) => receipts),
    displays: messages.flatMap(({ displays = [] }) => displays),
    calls: messages.flatMap(({ calls = [] }) => calls),
    messages,
  };
}
