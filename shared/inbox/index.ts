import { defineElement } from '../chat/element.js';
import { SurehandInbox } from './surehand-inbox.js';

export { SurehandInbox };
export type { InboxLabels } from './labels.js';

declare global {
  interface HTMLElementTagNameMap {
    'surehand-inbox': SurehandInbox;
  }
}

defineElement('surehand-inbox', SurehandInbox);
