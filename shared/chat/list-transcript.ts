import type { Message } from '../client/index.js';
import { hasArrived, type ChatState } from './chat-state.js';
import { make, type Item } from './dom.js';
import type { ChatLabels } from './labels.js';
import { showDisplay, showMessage, showReceipt, type DisplayRenderer } from './show-parts.js';

type Shown = Omit<Message, 'createdAt'> & { createdAt?: string };

/** The stored messages, and then this page's turn as far as they do not hold it. */
export function listTranscript(
  state: ChatState,
  labels: ChatLabels,
  renderers: Record<string, DisplayRenderer>,
): Item[] {
  const messages = [...state.messages, ...listOwnTurn(state, labels)];
  const statuses = new Map(
    messages.flatMap(({ receipts = [] }) => receipts.map(({ id, status }) => [id, status])),
  );
  const open = state.turn ? state.turn.result?.confirmation : state.confirmation;
  const asking =
    open && messages.findLast(({ role, text }) => role === 'model' && text.endsWith(open.summary));

  // What is added again under the same id moves down, and so replaces the earlier one.
  const items = new Map<string, Item>();
  function add(id: string, content: unknown, draw: Item['draw']): void {
    items.delete(id);
    items.set(id, { key: JSON.stringify([id, content]), draw });
  }
  const counts = new Map<string, number>();
  for (const message of messages) {
    const { role, createdAt, receipts = [], displays = [], cutShort } = message;
    const stamp = `${role} ${createdAt}`;
    const id = `${stamp} ${counts.set(stamp, (counts.get(stamp) ?? 0) + 1).get(stamp)}`;
    // The summary has a card of its own, and an outcome's text is its receipt's.
    const text =
      open && message === asking ? message.text.slice(0, -open.summary.length) : message.text;
    const isOutcome = role === 'event' && receipts.length > 0;
    const isReceipts = text === receipts.map((receipt) => receipt.text).join('\n\n');
    if (text.trim() && !isOutcome && !isReceipts)
      add(id, text, () => showMessage(role, text.trimEnd(), labels));
    for (const receipt of receipts) {
      const { status, text } = receipt;
      add(`receipt ${receipt.id}`, [status, text], () => showReceipt(receipt, labels));
    }
    // A display does not name its call, so that is known only where there is one of each.
    const call = receipts.length === 1 && displays.length === 1 ? receipts[0] : undefined;
    const hasEnded = call?.status === 'pending' && statuses.get(call.id)?.endsWith('done');
    const ended = hasEnded ? labels.ended : undefined;
    for (const display of displays) {
      add(JSON.stringify(display), ended, () => showDisplay(display, renderers, ended));
    }
    if (cutShort) add(`cut ${id}`, '', () => make('p', 'notice', labels.cutShort));
  }
  return [...items.values()];
}

function listOwnTurn(state: ChatState, labels: ChatLabels): Shown[] {
  const { turn } = state;
  if (!turn) return [];
  const { answer, result, phase, preview, receipts } = turn;
  const text = turn.text ?? (answer?.approve ? labels.approve : labels.decline);
  const reply = result
    ? { text: result.reply, receipts: result.receipts, displays: result.displays }
    : { text: phase === 'failed' ? '' : preview, receipts };
  const asked: Shown[] = hasArrived(state, turn) ? [] : [{ role: 'user', text }];
  return [...asked, { role: 'model', ...reply }];
}
