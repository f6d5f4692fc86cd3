import type { Client, Session, SessionSummary } from 'surehand/client';
import { maskPlaceholders } from '../../../shared/chat/card-text.js';
import { button, find, make, showError, showNote } from './dom.js';
import { formatTime } from './format-time.js';

const list = find('sessions');
/** By session id. The agent's list has no titles, so each costs a read. */
const titles = new Map<string, string>();
let latest: object | undefined;
let pages = 1;

/** Also drops any list that is still on its way. */
export function clearSessions(): void {
  latest = undefined;
  pages = 1;
  list.replaceChildren();
}

/** Lists the user's sessions by their first messages, and gives them, newest first. */
export async function showSessions(
  client: Client,
  currentId: string | undefined,
  open: (sessionId: string) => void,
): Promise<SessionSummary[]> {
  const request = (latest = {});
  let reading = Promise.resolve();

  async function fillTitle(sessionId: string, place: HTMLElement): Promise<void> {
    if (request !== latest) return;
    const title = await readTitle(client.session(sessionId));
    if (title) titles.set(sessionId, title);
    place.textContent = title ?? 'No messages yet';
  }

  function showItem({ sessionId, lastUsedAt }: SessionSummary): HTMLElement {
    const title = make('span', 'title', titles.get(sessionId) ?? '…');
    // One at a time, so that they do not hold up a turn. Without its title, a session still opens.
    if (!titles.has(sessionId))
      reading = reading.then(() => fillTitle(sessionId, title)).catch(() => undefined);
    const link = button('', () => open(sessionId));
    link.append(title, make('span', 'muted', formatTime(lastUsedAt)));
    Object.assign(link, { title: sessionId, ariaCurrent: String(sessionId === currentId) });
    return make('li', '', link);
  }

  const again = (): Promise<unknown> => showSessions(client, currentId, open);
  const readOlder = (): Promise<unknown> => {
    pages++;
    return again();
  };
  const draw = (items: HTMLElement[]): void => {
    if (request === latest) list.replaceChildren(...items);
  };
  try {
    let { sessions, nextCursor: cursor } = await client.listSessions();
    for (let page = 1; page < pages && cursor; page++) {
      const older = await client.listSessions({ cursor });
      [sessions, cursor] = [[...sessions, ...older.sessions], older.nextCursor];
    }
    const last = cursor
      ? button('Older…', readOlder)
      : sessions.length === 0 && showNote('No sessions yet.');
    draw([...sessions.map(showItem), ...(last ? [make('li', '', last)] : [])]);
    return sessions;
  } catch (error) {
    draw([make('li', '', showError(error, again))]);
    return [];
  }
}

/** Its very first message, so that the title stays as the session grows. */
async function readTitle(session: Session, cursor?: string): Promise<string | undefined> {
  const { messages, nextCursor } = await session.read({ cursor });
  const earlier = nextCursor && (await readTitle(session, nextCursor));
  const first = messages.find(({ role, text }) => role === 'user' && text);
  return earlier ?? (first && maskPlaceholders(first.text));
}
