import { button, make } from '../chat/dom.js';
import { randomKey } from '../client/create-requester.js';
import type { AgentError, InboxItem } from '../client/index.js';
import type { Desk } from './desk.js';
import { createItemConversation } from './item-conversation.js';
import { keepLooking } from './keep-looking.js';
import type { InboxLabels } from './labels.js';
import { showControls, type Act } from './show-controls.js';
import { showEarlier, showFacts } from './show-facts.js';
import { showFailure } from './show-parts.js';

const PAUSE_MS = 2000;

const ENDINGS: Record<string, keyof InboxLabels> = {
  already_answered: 'itemAnswered',
  item_expired: 'itemExpired',
  item_withdrawn: 'itemWithdrawn',
  item_not_found: 'itemGone',
};

/** An item with its conversation and its controls, kept fresh until it ends. */
export function showItem(
  desk: Desk,
  item: InboxItem,
  { onEnd, onNext }: { onEnd: () => void; onNext: () => void },
): HTMLElement[] {
  const { labels, memory } = desk;
  const handle = desk.client.inboxItem(item.id);
  const draft = memory.drafts.get(item.id) ?? {
    text: '',
    note: '',
    result: '',
    idempotencyKey: randomKey(),
  };
  memory.drafts.set(item.id, draft);
  const [earlier, controls] = [make('div', 'list'), make('div', 'controls')];
  const outcome = Object.assign(make('div', 'outcome list'), { role: 'status', tabIndex: -1 });
  const ended = new AbortController();
  let isActing = false;

  function end(label: keyof InboxLabels, detail?: string): void {
    if (ended.signal.aborted) return;
    ended.abort();
    const hadFocus = controls.matches(':focus-within');
    // What was typed stays, to be copied.
    for (const input of controls.querySelectorAll('textarea')) input.readOnly = true;
    for (const control of controls.querySelectorAll('button')) control.disabled = true;
    const words = make('p', '', labels[label], ' ', detail && make('small', '', detail));
    outcome.replaceChildren(make('div', 'waiting', words, button('next', labels.next, onNext)));
    if (hadFocus) outcome.focus();
    onEnd();
  }

  /** Throws any error but one that says that the item has ended. */
  function explain(error: unknown): void {
    const { code, message } = error as AgentError;
    if (!ENDINGS[code]) throw error;
    end(ENDINGS[code], code === 'already_answered' ? message : undefined);
  }

  const act: Act = async (work, ending) => {
    if (isActing || ended.signal.aborted) return;
    isActing = true;
    outcome.replaceChildren(make('p', 'progress', labels.working));
    try {
      await work(draft.idempotencyKey).then(() => {
        draft.idempotencyKey = randomKey();
        outcome.replaceChildren();
        if (!ending) return lookout?.lookNow();
        memory.drafts.delete(item.id);
        end(ending);
      }, explain);
    } catch (error) {
      outcome.replaceChildren(showFailure(desk, error));
    }
    isActing = false;
  };
  const drawControls = (): void => controls.append(...showControls(desk, item, handle, draft, act));

  const conversation = createItemConversation(desk, item, handle);
  async function look(): Promise<void> {
    try {
      const detail = await conversation.refresh();
      if (controls.firstChild) return;
      // The controls wait for the first read, so that nobody answers before all is on the screen.
      earlier.append(...(detail.earlier ?? []).map((one) => showEarlier(desk, one)));
      drawControls();
      conversation.scrollToEnd();
    } catch (error) {
      // A read that was under way must not report this window's own answer as somebody else's.
      if (!isActing) explain(error);
    }
  }
  const signal = AbortSignal.any([desk.signal, ended.signal]);
  const lookout = item.failure
    ? void drawControls()
    : keepLooking({ ...desk, signal }, () => desk.pollMs ?? PAUSE_MS, look);

  const talk = lookout ? [lookout.element, conversation.element] : [];
  // An answer stands next to its summary, and a reply below the conversation.
  const work =
    item.kind === 'hand_over' ? [...talk, controls, outcome] : [controls, outcome, ...talk];
  return [showFacts(desk, item), earlier, ...work];
}
