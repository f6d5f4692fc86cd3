import type { Display, Message, Receipt, SentFile } from '../client/index.js';
import { maskPlaceholders, maskTyped } from './card-text.js';
import { hasArrived, type ChatState } from './chat-state.js';
import type { Conversation } from './conversation.js';
import { make, makeText, type Item } from './dom.js';
import type { ChatLabels } from './labels.js';
import type { Look } from './look.js';
import { readOwnWords } from './own-words.js';
import type { SentTurn } from './sent-turn.js';
import { showMarkdown } from './show-markdown.js';
import { showDisplay, showFile, showReceipt, showSpeaker, showUnsent } from './show-parts.js';

type Shown = Omit<Message, 'createdAt' | 'files'> & {
  createdAt?: string;
  files?: (SentFile | { name: string })[];
  unsent?: SentTurn;
};

/** The stored messages, and this page's own as far as they do not hold them. */
export function listTranscript(
  conversation: Pick<Conversation, 'state' | 'download'> & Partial<Pick<Conversation, 'take'>>,
  look: Pick<Look, 'labels' | 'renderers' | 'linkOrigins' | 'sign'>,
): Item[] {
  const { state } = conversation;
  const { labels, renderers, linkOrigins } = look;
  const messages = listMessages(state, labels);
  const open = state.turn ? state.turn.summary : state.confirmation?.summary;
  const asking = open && messages.findLast(({ summary }) => summary === open);
  const statusOf = (id: string): string | undefined =>
    state.waiting.find((one) => one.id === id)?.status;
  const shownLinks = new Set<unknown>();
  const receiptIds = new Set<string>();

  // What is added again under the same id moves down, and so replaces the earlier one.
  const items = new Map<string, Item>();
  function add(id: string, content: unknown, draw: Item['draw']): void {
    items.delete(id);
    items.set(id, { key: JSON.stringify([id, content]), draw });
  }

  function addWords(id: string, message: Shown): void {
    const { role, links = [], files = [], unsent } = message;
    const words = readOwnWords(message);
    // An open confirmation's summary has a card of its own.
    const summary = message === asking ? '' : (message.summary ?? '');
    if (!words.trim() && !summary && files.length === 0) return;
    const given = [...links, ...[...shownLinks].filter((url) => words.includes(String(url)))];
    const isLive = (url: string): boolean => {
      const origin = /^https?:\/\//i.test(url) && readOrigin(url);
      return (
        !!origin &&
        (given.includes(url) || [location.href, ...linkOrigins].map(readOrigin).includes(origin))
      );
    };
    const drawWords = (): HTMLElement =>
      role === 'model'
        ? showMarkdown(words, isLive)
        : makeText('span', 'text', role === 'user' ? maskPlaceholders(words) : words);
    const drawFile = (file: (typeof files)[number]): HTMLElement =>
      showFile(
        maskPlaceholders(file.name),
        labels,
        'fileId' in file ? () => conversation.download(file) : undefined,
      );
    const draw = (): HTMLElement =>
      make(
        'div',
        `message ${role}`,
        look.sign?.(message) ?? showSpeaker(role, labels),
        ...files.map(drawFile),
        !!words && drawWords(),
        !!summary && makeText('span', 'text', summary),
      );
    if (unsent)
      add(unsent.key, words, () => showUnsent(draw(), labels, () => conversation.take?.(unsent)));
    else add(id, [words, summary, given, files], draw);
  }

  function addReceipt(receipt: Receipt, { role, createdAt }: Shown): void {
    const { id, status, text } = receipt;
    const isStale = createdAt && status === 'pending' && !statusOf(id);
    const isEarlier = role === 'event' && receiptIds.has(id) && [...receiptIds].at(-1) !== id;
    const age = isStale ? 'stale' : isEarlier ? 'earlier' : undefined;
    receiptIds.add(id);
    add(`receipt ${id}`, [status, text, age], () => showReceipt(receipt, labels, age));
  }

  const counts = new Map<string, number>();
  for (const message of messages) {
    const {
      role,
      createdAt,
      receipts = [],
      displays = [],
      displaysWaitFor = [],
      cutShort,
    } = message;
    const stamp = `${role} ${createdAt}`;
    const id = `${stamp} ${counts.set(stamp, (counts.get(stamp) ?? 0) + 1).get(stamp)}`;
    const shown = displays.map((display, index): [Display, boolean] => {
      const call = displaysWaitFor[index];
      return [display, !!call && (statusOf(call) ?? 'unknown') === 'unknown'];
    });
    for (const [{ type, url }, hasEnded] of shown)
      if (type === 'link' && !hasEnded) shownLinks.add(url);
    addWords(id, message);
    for (const receipt of receipts) addReceipt(receipt, message);
    for (const [display, hasEnded] of shown)
      add(JSON.stringify(display), hasEnded, () =>
        showDisplay(display, renderers, labels, hasEnded),
      );
    if (cutShort) add(`cut ${id}`, '', () => make('p', 'notice', labels.cutShort));
  }
  return [...items.values()];
}

function listMessages(state: ChatState, labels: ChatLabels): Shown[] {
  const { turn, unanswered } = state;
  const messages: Shown[] = [...state.messages];
  const typed = [...messages, ...unanswered].map(({ text = '' }) => text);
  const show = ({ text = '', files = [], hasFailed }: SentTurn): Shown => ({
    role: 'user',
    text: hasFailed ? maskTyped(text, typed) : text,
    files: files.map(({ name }) => ({ name })),
  });

  for (const unsent of unanswered.filter(
    (sent) => sent.text !== undefined && !hasArrived(state, sent),
  )) {
    const next = messages.findIndex(
      ({ role, createdAt = '' }) => role === 'user' && createdAt > unsent.since,
    );
    messages.splice(next < 0 ? messages.length : next, 0, { ...show(unsent), unsent });
  }
  if (!turn) return messages;
  const { answer, result, phase, preview, receipts, summary } = turn;
  const verdict = answer && { text: labels[answer.approve ? 'approve' : 'decline'] };
  if (!hasArrived(state, turn)) messages.push({ ...show(turn), ...verdict });
  const reply = result
    ? { text: result.reply, receipts: result.receipts, displays: result.displays }
    : { text: phase === 'failed' ? '' : preview, receipts };
  return [...messages, { role: 'model', summary, ...reply }];
}

function readOrigin(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).origin : undefined;
}
