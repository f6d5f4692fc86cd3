import type { DisplayRenderer } from '../chat/show-parts.js';
import type { Client, InboxItem } from '../client/index.js';
import type { InboxLabels } from './labels.js';

/** What a member of staff has typed for one item. */
export interface Draft {
  text: string;
  note: string;
  result: string;
  /** Where `text` is shown now. The item may be opened anew while a reply is being sent. */
  input?: HTMLTextAreaElement;
  /** Stays until the agent has taken a request, so that trying again doubles nothing. */
  idempotencyKey: string;
}

/** What lasts for as long as the element has the same user. None of it is stored. */
export interface Memory {
  drafts: Map<string, Draft>;
  chosen?: InboxItem;
  /** Known only from a JWT. */
  user?: string;
}

/** What every part of the inbox works with. */
export interface Desk {
  client: Client;
  labels: InboxLabels;
  locale: string;
  renderers: Record<string, DisplayRenderer>;
  pollMs?: number;
  memory: Memory;
  /** Aborts when this part leaves the screen. */
  signal: AbortSignal;
  /** Tells the page of a failure. */
  report(error: unknown): void;
}
