import { isTakingTurn } from './chat-state.js';
import type { Conversation } from './conversation.js';
import { createComposer, type Composer, type Send } from './create-composer.js';
import { button, createList, make, type Item } from './dom.js';
import { adoptStyle } from './element.js';
import type { Look } from './look.js';
import { listPrompts } from './list-prompts.js';
import { listTranscript } from './list-transcript.js';
import { STYLE } from './style.js';

export interface View {
  composer: Composer;
  draw(conversation: Conversation | undefined, look: Look): void;
  /** Forgets what is drawn, so that the next `draw` makes all of it anew. */
  clear(): void;
}

const NEAR_END_PX = 48;
const ABOVE_REPLY_PX = 12;

export function createView(root: ShadowRoot, send: Send): View {
  const [top, transcript, prompts] = [
    make('div', 'list'),
    make('div', 'list'),
    make('div', 'list'),
  ];
  const [drawTop, drawTranscript] = [createList(top), createList(transcript)];
  const drawPrompts = createList(prompts);
  const log = make('div', 'log', top, transcript, prompts);
  // A live log would read out every piece of a streamed reply, so `spoken` gets whole ones.
  Object.assign(log, { role: 'log', ariaLive: 'off', tabIndex: 0 });
  const spoken = Object.assign(make('div', 'unseen'), { ariaLive: 'polite' });
  const composer = createComposer(root.host as HTMLElement, send);
  let wasLoading = true;
  let oldest: unknown;
  let shownTurn: unknown;

  adoptStyle(root, STYLE);
  root.append(log, composer.element, spoken);

  function listTop(conversation: Conversation | undefined, { labels, suggestions }: Look): Item[] {
    if (!conversation) return [];
    const { messages, turn, unanswered, isLoading, nextCursor } = conversation.state;
    const older = (): HTMLElement => button('older', labels.older, () => conversation.loadOlder());
    if (nextCursor) return [{ key: 'older', draw: older }];
    if (
      messages.length > 0 ||
      turn ||
      isLoading ||
      unanswered.some(({ text }) => text !== undefined)
    )
      return [];
    const welcome = (): HTMLElement => {
      const offers = suggestions.map((text) => button('suggestion', text, () => send(text)));
      const words = Object.assign(make('slot', '', labels.welcome), { name: 'welcome' });
      return make('div', 'welcome', words, make('div', 'actions', ...offers));
    };
    return [{ key: 'welcome', draw: welcome }];
  }

  function draw(conversation: Conversation | undefined, look: Look): void {
    const { labels } = look;
    const state = conversation?.state;
    const fromEnd = log.scrollHeight - log.scrollTop;
    const before = log.scrollTop;
    const isAtEnd = fromEnd - log.clientHeight < NEAR_END_PX;
    const hasOlder = oldest !== undefined && oldest !== state?.messages[0];
    const focused = root.activeElement;

    log.ariaLabel = labels.conversation;
    composer.draw(look, state !== undefined && !state.isLoading && !isTakingTurn(state));
    drawTop(listTop(conversation, look));
    const said = drawTranscript(conversation ? listTranscript(conversation, look) : []);
    const asked = drawPrompts(conversation ? listPrompts(conversation, labels) : []);

    // A turn's reply is read out when it is stored, but its receipts stay as they were first drawn.
    const isHistory = wasLoading || hasOlder;
    const news = said.filter((item) => !item.matches(state?.turn ? '.message' : '.user'));
    for (const item of [...(isHistory ? [] : news), ...asked]) {
      spoken.append(make('p', '', item.textContent));
    }
    while (spoken.childElementCount > 10) spoken.firstChild?.remove();
    if (!state || state.isLoading) spoken.replaceChildren();

    if (focused && !focused.isConnected) {
      // On a phone, focus in the box would bring up a keyboard over the receipt.
      const isReading = hasOlder || matchMedia('(pointer: coarse)').matches;
      (isReading ? log : composer.input).focus({ preventScroll: true });
    }
    if (hasOlder) log.scrollTop = log.scrollHeight - fromEnd;
    else if (wasLoading || (state?.turn && state.turn !== shownTurn))
      log.scrollTop = log.scrollHeight;
    else if (isAtEnd) log.scrollTop = findScrollLimit(before);
    [wasLoading, oldest, shownTurn] = [!state || state.isLoading, state?.messages[0], state?.turn];
  }

  /** The log follows a reply only until its start is at the top, unless the reader has gone past that. */
  function findScrollLimit(scrolled: number): number {
    const newest = [...transcript.querySelectorAll<HTMLElement>('.message')].at(-1);
    const start = newest?.matches('.model, .staff') ? newest.offsetTop - ABOVE_REPLY_PX : Infinity;
    return Math.min(log.scrollHeight, scrolled <= start + 1 ? start : Infinity);
  }

  function clear(): void {
    for (const drawList of [drawTop, drawTranscript, drawPrompts]) drawList([]);
    spoken.replaceChildren();
    [wasLoading, oldest] = [true, undefined];
  }

  return { composer, draw, clear };
}
