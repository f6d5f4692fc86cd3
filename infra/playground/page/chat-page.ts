import type { SurehandChat } from 'surehand/chat';
import type { Client, SessionDetail } from 'surehand/client';
import type { Caller } from './caller.js';
import { find, make, showJson, showNote } from './dom.js';
import { followChat } from './follow-chat.js';
import { clearSessions, showSessions } from './session-list.js';

const chat = find<SurehandChat>('chat');
const clearTimeline = followChat(chat, find('timeline'), find('chat-error'));
/** Counts refreshes, so that a slow one does not draw over a later one. */
let refreshes = 0;

chat.addEventListener('surehand-reset', () => {
  clearState();
  void refreshPanels();
});
chat.addEventListener('surehand-session', () => void refreshPanels());
chat.addEventListener('surehand-update', ({ detail }) => {
  if (detail.messages.length > 0) void refreshPanels();
});
find('new-session').addEventListener('click', () => {
  chat.newSession();
  chat.focus();
});

/** The same user keeps the open session, also over a reload. */
export function openChat(client: Client, { locale }: Caller, isNewUser: boolean): void {
  clearSessions();
  clearTimeline();
  clearState();
  chat.lang = locale;
  chat.client = client;
  if (isNewUser) chat.newSession();
}

export function showSuggestions(suggestions: string[]): void {
  // Setting them draws the whole chat again, which would lose the focus.
  if (String(suggestions) !== String(chat.suggestions)) chat.suggestions = suggestions;
}

function clearState(): void {
  refreshes++;
  showState();
}

async function refreshPanels(): Promise<void> {
  const { client, sessionId } = chat;
  if (!client) return;
  const refresh = ++refreshes;
  const [newest] = await showSessions(client, sessionId, (id) => (chat.sessionId = id));
  // The user's values come only with a session, so a new one borrows them from the last.
  const source = sessionId ?? newest?.sessionId;
  if (!source || refresh !== refreshes) return;
  const session = client.session(source);
  // If this read fails, the next turn shows them.
  const detail = await session.read().catch(() => undefined);
  if (!detail || refresh !== refreshes) return;
  showState(sessionId ? detail.state : { user: detail.state.user });
}

function showState(state: Partial<SessionDetail['state']> = {}): void {
  const scopes = Object.entries(state).filter(([, values]) => Object.keys(values).length > 0);
  const cards = scopes.map(([scope, values]) =>
    make('div', 'card', showNote(`For the ${scope}`), showJson(values)),
  );
  find('state').replaceChildren(
    ...(cards.length > 0 ? cards : [showNote('Values that tools remember appear here.')]),
  );
}
