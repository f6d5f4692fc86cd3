import type { Message } from '../../api/agent-api.js';
import type { StoredDocument } from '../../store/store.js';
import type { SessionDocument } from '../storage/documents.js';
import type { TurnState } from './conversation.js';
import type { Logged } from './entry.js';
import type { EntryLog } from './entry-log.js';
import { fold } from './fold.js';
import { countEntriesPerRead, holdsEnough, Page } from './page-size.js';
import { viewMessages, type Sight } from './views.js';

export interface TranscriptPage {
  messages: Message[];
  /** Where the page before this one ends, if there is one. */
  olderBefore?: number;
}

/** Reads backwards until the page is full, or the log begins. */
export async function readTranscript(
  entryLog: EntryLog,
  session: StoredDocument<SessionDocument>,
  { before, ...sight }: { before: number } & Sight,
): Promise<TranscriptPage> {
  const count = countEntriesPerRead(session.data);
  let entries: Logged[] = [];
  for (let end = Math.min(before, session.data.nextSequence); ; end -= count) {
    const older = await entryLog.read(session, Math.max(0, end - count), end);
    entries = [...older, ...entries];
    const isAll = older.length === 0 || end <= count;
    const page = fillPage(entries, sight, isAll);
    if (isAll || page.olderBefore !== undefined) return page;
  }
}

/** The first entry that was read may be in the middle of a turn, or of a batch of messages. */
function mayBeCut({ start, openings }: TurnState, entries: Logged[]): boolean {
  return openings.length === 0 || start === entries[0]?.sequence;
}

function fillPage(entries: Logged[], sight: Sight, isAll: boolean): TranscriptPage {
  const page = new Page();
  const isEnough = holdsEnough(entries);
  const end = (olderBefore?: number): TranscriptPage => ({
    messages: page.messages.reverse(),
    olderBefore,
  });
  for (const turn of fold(entries).turns.reverse()) {
    for (const { sequence, message } of viewMessages(turn, sight).reverse()) {
      if (page.isFull) return end(sequence + 1);
      // The rest of this turn has yet to be read.
      if (mayBeCut(turn, entries) && !isAll)
        return end(isEnough && page.messages.length > 0 ? sequence + 1 : undefined);
      page.add(message);
    }
  }
  return end();
}
