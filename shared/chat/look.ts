import type { ChatLabels } from './labels.js';
import type { DisplayRenderer } from './show-parts.js';

/** The page's settings for how the chat is drawn. */
export interface Look {
  labels: ChatLabels;
  suggestions: string[];
  renderers: Record<string, DisplayRenderer>;
  linkOrigins: string[];
}
