import type { Message } from '../client/index.js';
import type { ChatLabels } from './labels.js';
import type { DisplayRenderer } from './show-parts.js';

/** How the chat is drawn, by the page's settings and by what the agent takes. */
export interface Look {
  labels: ChatLabels;
  suggestions: string[];
  renderers: Record<string, DisplayRenderer>;
  linkOrigins: string[];
  filesPerMessage: number;
  /** Says who wrote a message and when, for a reader who is not its user. */
  sign?: (message: Pick<Message, 'role' | 'by'> & { createdAt?: string }) => HTMLElement;
}
