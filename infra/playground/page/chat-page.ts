import type {
  Client,
  Confirmation,
  Session,
  SessionDetail,
  Turn,
  TurnOptions,
} from 'surehand/client';
import { button, find, make, onSubmit, showError, showJson, showNote } from './dom.js';
import { showMessage, showReceipt, showTranscript } from './messages.js';
import { showSessions } from './session-list.js';
import { addTurn, clearTimeline } from './timeline.js';

type TakeTurn = (session: Session, options: TurnOptions) => Promise<Turn>;

/** What is on screen. Work that outlives its view must not draw on the next. */
interface View {
  client: Client;
  session?: Session;
  busy: boolean;
}

const messages = find('messages');
const prompt = find('prompt');
const input = find<HTMLTextAreaElement>('text');
let view: View;

onSubmit('composer', () => {
  const text = input.value;
  if (view.busy || !text.trim()) return;
  input.value = '';
  return takeTurn(text, (session, options) => session.send(text, options));
});
input.addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  input.form?.requestSubmit();
});
find('new-session').addEventListener('click', () => {
  void openChat(view.client);
  input.focus();
});

/** Shows a past session, or an empty one that is created with its first message. */
export async function openChat(client: Client, sessionId?: string): Promise<void> {
  const opened: View = (view = {
    client,
    session: sessionId ? client.session(sessionId) : undefined,
    busy: false,
  });
  setBusy(opened, false);
  messages.replaceChildren(sessionId ? showNote('Loading…') : showWelcome());
  prompt.replaceChildren();
  clearTimeline();
  showState();
  const detail = await refresh(opened);
  if (view !== opened) return;
  if (sessionId && !detail) messages.replaceChildren();
  for (const [index, { role, calls = [] }] of (detail?.messages ?? []).entries()) {
    if (role !== 'model' || calls.length === 0) continue;
    const turn = addTurn(detail?.messages[index - 1]?.text ?? 'An earlier turn');
    for (const call of calls) turn.show(call);
  }
}

async function takeTurn(
  text: string,
  take: TakeTurn,
  idempotencyKey: string = crypto.randomUUID(),
): Promise<void> {
  const current = view;
  setBusy(current, true);
  prompt.replaceChildren();
  messages.querySelector('.muted')?.remove();
  const sent = showMessage('user', text);
  const reply = showMessage('model', '');
  messages.append(sent, reply);
  scrollToEnd();
  const timeline = addTurn('This turn');
  try {
    current.session ??= await current.client.createSession();
    await take(current.session, {
      idempotencyKey,
      onEvent(event) {
        timeline.show(event);
        if (event.type === 'retry') reply.replaceChildren();
        if (event.type === 'text') reply.append(event.text);
        if (view !== current) return;
        if (event.type === 'receipt') showReceipt(messages, event);
        scrollToEnd();
      },
    });
    // The stored message has placeholders where a card was typed.
    timeline.rename((await refresh(current))?.messages.at(-2)?.text ?? 'A turn');
  } catch (error) {
    reply.remove();
    timeline.rename('A turn that failed');
    const retry = (): Promise<void> => (sent.remove(), takeTurn(text, take, idempotencyKey));
    if (view === current) prompt.replaceChildren(showError(error, retry));
  } finally {
    setBusy(current, false);
  }
}

async function refresh(current: View): Promise<SessionDetail | undefined> {
  const { client, session } = current;
  try {
    const [detail, list] = await Promise.all([session?.read(), client.listSessions()]);
    if (view !== current) return undefined;
    showSessions(client, list, session?.id, (id) => openChat(client, id));
    if (detail) showDetail(detail);
    return detail;
  } catch (error) {
    if (view === current)
      prompt.replaceChildren(showError(error, () => openChat(client, session?.id)));
    return undefined;
  }
}

function showDetail({ messages: stored, nextCursor, confirmation, state }: SessionDetail): void {
  messages.replaceChildren(...(nextCursor ? [showNote('Older messages are not shown.')] : []));
  showTranscript(messages, stored, confirmation);
  prompt.replaceChildren(...(confirmation ? [showConfirmation(confirmation)] : []));
  showState(state);
  scrollToEnd();
}

function showConfirmation({ id, summary }: Confirmation): HTMLElement {
  const answer = (label: string, verb: 'approve' | 'decline') => () => {
    input.focus();
    return takeTurn(label, (session, options) => session[verb](id, options));
  };
  const buttons = make(
    'div',
    'row',
    button('Approve', answer('Approve', 'approve'), 'primary'),
    button('Decline', answer('Decline', 'decline')),
  );
  return make(
    'div',
    'card asking',
    make('h2', '', 'Waiting for your approval'),
    make('p', '', summary),
    buttons,
  );
}

function showWelcome(): HTMLElement {
  return make(
    'p',
    'muted',
    make('strong', '', 'Talk to your agent'),
    'Each tool call appears in the timeline, with its arguments before and after repair.',
  );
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

function setBusy(current: View, busy: boolean): void {
  current.busy = busy;
  if (view !== current) return;
  find<HTMLButtonElement>('send').disabled = busy;
  messages.ariaBusy = String(busy);
}

function scrollToEnd(): void {
  messages.scrollTop = messages.scrollHeight;
}
