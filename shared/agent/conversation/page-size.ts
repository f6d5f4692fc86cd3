// A reader holds a page several times over, and an instance has 512 MiB for all its requests.
import type { Message } from '../../api/agent-api.js';
import type { SessionDocument } from '../storage/documents.js';
import type { Logged } from './entry.js';

const PAGE = { messages: 100, bytes: 500_000, charactersOfLog: 2_000_000 };
const READ = { characters: 1_000_000, fewestEntries: 10, mostEntries: 110, ofUnknownSize: 20 };

export function countEntriesPerRead({ largestEntry }: SessionDocument): number {
  if (largestEntry === undefined) return READ.ofUnknownSize;
  const fitting = Math.floor(READ.characters / largestEntry);
  return Math.min(Math.max(fitting, READ.fewestEntries), READ.mostEntries);
}

/** Short messages can stand for a long log, since an end user sees no calls. */
export function holdsEnough(entries: Logged[]): boolean {
  return entries.reduce((sum, { size }) => sum + size, 0) > PAGE.charactersOfLog;
}

/** Takes messages until it is full. The last may carry it past its size, so that any one fits. */
export class Page {
  readonly messages: Message[] = [];
  #bytes = 0;

  get isFull(): boolean {
    return this.messages.length >= PAGE.messages || this.#bytes >= PAGE.bytes;
  }

  add(message: Message): void {
    this.messages.push(message);
    this.#bytes += Buffer.byteLength(JSON.stringify(message));
  }
}
