import { emptyState } from '../chat/chat-state.js';
import { button, createList, make, makeName } from '../chat/dom.js';
import { saveFile } from '../chat/files.js';
import { listTranscript } from '../chat/list-transcript.js';
import type { Look } from '../chat/look.js';
import type { InboxDetail, InboxHandle, InboxItem, SentFile } from '../client/index.js';
import type { Desk } from './desk.js';
import { showAnyDisplay, showFailure, showTime } from './show-parts.js';

const NEAR_END_PX = 48;

export interface ItemConversation {
  element: HTMLElement;
  /** Adds what is new. Two must not overlap. */
  refresh(): Promise<InboxDetail>;
  scrollToEnd(): void;
}

/** The user's conversation, drawn as the chat draws it, with a name and a time on each message. */
export function createItemConversation(
  desk: Desk,
  { userId }: InboxItem,
  handle: InboxHandle,
): ItemConversation {
  const { labels } = desk;
  const state = emptyState();
  const [transcript, problem] = [make('div', 'list'), make('div', 'list')];
  const older = button('older', labels.older, () => readOlder().catch(fail));
  const element = make('div', 'log', older, transcript, problem);
  Object.assign(element, { role: 'log', tabIndex: 0, ariaLabel: labels.conversation });
  older.hidden = true;
  const drawTranscript = createList(transcript);
  const scrollToEnd = (): void => void (element.scrollTop = element.scrollHeight);

  const sign: Look['sign'] = ({ role, by = labels.staff, createdAt = '' }) => {
    const name = { user: userId, model: labels.agent, staff: by, event: '' }[role];
    return make(
      'span',
      'speaker',
      !!name && makeName(name),
      name && ' · ',
      showTime(desk, createdAt),
      ' ',
    );
  };

  function fail(error: unknown): void {
    problem.replaceChildren(showFailure(desk, error));
    scrollToEnd();
  }

  async function download(file: SentFile): Promise<void> {
    problem.replaceChildren();
    await handle.download(file.fileId).then((bytes) => saveFile(bytes, file), fail);
  }

  function draw(): void {
    older.hidden = !state.nextCursor;
    const types = state.messages.flatMap(({ displays = [] }) => displays.map(({ type }) => type));
    const unknown = types.filter((type) => type !== 'link');
    const asJson = Object.fromEntries(
      unknown.map((type) => [type, showAnyDisplay.bind(null, desk)]),
    );
    const renderers = { ...asJson, ...desk.renderers };
    drawTranscript(
      listTranscript({ state, download }, { labels, renderers, linkOrigins: [], sign }),
    );
  }

  async function readOlder(): Promise<void> {
    const cursor = state.nextCursor;
    const { messages, nextCursor } = await handle.read({ cursor });
    // A second click has asked for the same page.
    if (cursor !== state.nextCursor) return;
    const fromEnd = element.scrollHeight - element.scrollTop;
    Object.assign(state, { messages: [...messages, ...state.messages], nextCursor });
    if (!nextCursor) element.focus({ preventScroll: true });
    draw();
    element.scrollTop = element.scrollHeight - fromEnd;
  }

  async function refresh(): Promise<InboxDetail> {
    const after = state.latestCursor;
    const detail = await handle.read({ after: after || undefined });
    const { messages, latestCursor, waiting, nextCursor } = detail;
    const isAtEnd = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END_PX;
    state.messages = [...state.messages, ...messages];
    Object.assign(state, { latestCursor, waiting }, !after && { nextCursor });
    draw();
    if (isAtEnd && messages.length > 0) scrollToEnd();
    return detail;
  }

  return { element, refresh, scrollToEnd };
}
