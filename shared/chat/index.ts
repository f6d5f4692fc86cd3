import { SurehandChat } from './surehand-chat.js';

export { SurehandChat };
export type { ChatEvents } from './events.js';
export type { ChatLabels } from './labels.js';
export type { DisplayRenderer } from './show-parts.js';

declare global {
  interface HTMLElementTagNameMap {
    'surehand-chat': SurehandChat;
  }
}

// A server that renders the page has no custom elements, and a page may load the chat twice.
if (typeof customElements !== 'undefined' && !customElements.get('surehand-chat')) {
  customElements.define('surehand-chat', SurehandChat);
}
