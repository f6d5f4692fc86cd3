import type { StoredDocument } from '../../store/store.js';
import type { Message } from '../api.js';
import type { Session } from './database.js';
import { toCall, type Logged, type ResultEntry } from './entry.js';
import type { EntryLog } from './entry-log.js';

const PAGE_MESSAGES = 100;
// Cloud Run refuses a response over 32 MiB.
const PAGE_CHARACTERS = 4_000_000;
const ENTRIES_PER_READ = 110;

export interface TranscriptPage {
  messages: Message[];
  /** Where the page before this one ends, if there is one. */
  olderBefore?: number;
}

export async function readTranscript(
  entryLog: EntryLog,
  session: StoredDocument<Session>,
  { before, withCalls }: { before: number; withCalls: boolean },
): Promise<TranscriptPage> {
  const messages: Message[] = [];
  let results: ResultEntry[] = [];
  let characters = 0;
  for await (const entry of readBackwards(entryLog, session, before)) {
    const later = messages[0];
    if (entry.kind === 'result' && withCalls && later?.role === 'model') {
      results.push(entry);
      // Results are logged as they finish, and a turn lists them as they were called.
      results.sort((first, second) => first.step - second.step || first.index - second.index);
      later.calls = results.map(toCall);
    } else if (entry.kind !== 'result' && entry.kind !== 'step') {
      if (messages.length === PAGE_MESSAGES || characters > PAGE_CHARACTERS) {
        return { messages, olderBefore: entry.sequence + 1 };
      }
      results = [];
      const role = entry.kind === 'reply' ? 'model' : 'user';
      messages.unshift({ role, text: entry.text, createdAt: entry.createdAt.toISOString() });
    }
    characters += entry.size;
  }
  return { messages };
}

async function* readBackwards(
  entryLog: EntryLog,
  session: StoredDocument<Session>,
  before: number,
): AsyncGenerator<Logged> {
  for (let end = Math.min(before, session.data.nextSequence); end > 0; end -= ENTRIES_PER_READ) {
    const entries = await entryLog.read(session, Math.max(0, end - ENTRIES_PER_READ), end);
    if (entries.length === 0) return;
    yield* entries.reverse();
  }
}
