import type { Display } from 'surehand/client';
import 'surehand/chat';
import type { DisplayRenderer, SurehandChat } from 'surehand/chat';
import { showError, showJson } from './dom.js';
import { Timeline } from './timeline.js';

/** Shows a developer what a chat keeps from a customer: its calls, its errors and all its displays. */
export function followChat(
  chat: SurehandChat,
  list: HTMLElement,
  errorPlace: HTMLElement,
): () => void {
  let timeline = new Timeline(list);
  function clear(): void {
    timeline = new Timeline(list);
    errorPlace.replaceChildren();
  }

  // A site has a renderer for each type that it knows. The playground knows none, and shows them all.
  chat.renderers = new Proxy<Record<string, DisplayRenderer>>(
    {},
    {
      getOwnPropertyDescriptor: (_, type) => (type === 'link' ? undefined : { configurable: true }),
      get: () => (display: Display) => Object.assign(showJson(display), { part: 'json' }),
    },
  );
  chat.addEventListener('surehand-reset', clear);
  chat.addEventListener('surehand-read', ({ detail: { messages, isOlder } }) => {
    if (isOlder) timeline.addOlder(messages);
    else timeline.addStored(messages);
  });
  chat.addEventListener('surehand-update', ({ detail: { messages } }) => {
    if (messages.length > 0) errorPlace.replaceChildren();
    timeline.addStored(messages);
  });
  chat.addEventListener('surehand-turn-start', ({ detail }) => {
    errorPlace.replaceChildren();
    timeline.begin(detail.id);
  });
  chat.addEventListener('surehand-turn-event', ({ detail }) => timeline.ownTurn?.show(detail));
  chat.addEventListener('surehand-turn-end', ({ detail }) => {
    if (detail.error) timeline.ownTurn?.rename('A turn that failed');
  });
  chat.addEventListener('surehand-error', ({ detail }) =>
    errorPlace.replaceChildren(showError(detail.error)),
  );
  return clear;
}
