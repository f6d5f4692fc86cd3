import { defineElement } from './element.js';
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

defineElement('surehand-chat', SurehandChat);
