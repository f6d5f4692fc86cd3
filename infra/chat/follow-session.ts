import { setTimeout as sleep } from 'node:timers/promises';
import type { Confirmation, Message, Session, Turn } from '../../shared/client/index.js';
import { formatMessage, formatTurn } from './format-turn.js';

// A piped chat has its next line at once, and so makes no reads between its turns.
const IDLE_MS = 300;

type Notes = Partial<Pick<Turn, 'receipts' | 'displays'>>;

export interface Follower {
  /** The confirmation that was waiting when the session was last heard of. */
  confirmation?: Confirmation;
  showTurn(turn: Turn): void;
  /** Prints a message that no request was waiting for. */
  showLate(message: Message): void;
  /** Prints what else reaches the session until `waiting` settles. */
  watchDuring<Result>(waiting: Promise<Result>): Promise<Result>;
}

/** Prints a session's turns and its late messages. Both can bring one thing, which is shown once. */
export function followSession(
  session: Session,
  print: (text: string) => void,
  start: { latestCursor?: string; confirmation?: Confirmation } = {},
): Follower {
  let cursor = start.latestCursor;
  const ownReplies: string[] = [];
  const shownByTurns = new Set<string>();
  const shownLate = new Set<string>();

  function showLate(message: Message): void {
    if (message.role === 'user') return;
    const own = message.role === 'model' ? ownReplies.indexOf(message.text) : -1;
    if (own >= 0) return void ownReplies.splice(own, 1);
    // Such an event's text is its receipt's.
    const text = message.role === 'event' && message.receipts?.length ? '' : message.text;
    const lines = formatMessage({ ...message, text, ...keepNew(message, shownByTurns, shownLate) });
    if (lines) print(lines);
  }

  async function watch(signal: AbortSignal): Promise<void> {
    await sleep(IDLE_MS, undefined, { signal });
    for await (const update of session.watch({ after: cursor, signal })) {
      cursor = update.latestCursor;
      follower.confirmation = update.confirmation;
      update.messages.forEach(showLate);
    }
  }

  const follower: Follower = {
    confirmation: start.confirmation,
    showLate,
    showTurn(turn) {
      follower.confirmation = turn.confirmation;
      // During a hand-over a turn has no reply, and leaves none in the transcript.
      if (turn.reply || turn.stopped !== 'handed_over') ownReplies.push(turn.reply);
      print(formatTurn({ ...turn, ...keepNew(turn, shownLate, shownByTurns) }));
      shownLate.clear();
    },
    watchDuring(waiting) {
      const watching = new AbortController();
      watch(watching.signal).catch((error: Error) => {
        if (!watching.signal.aborted) print(error.message);
      });
      return waiting.finally(() => watching.abort());
    },
  };
  return follower;
}

/** Leaves out what the other way has shown, and adds the rest to `shown`. */
function keepNew(notes: Notes, shownElsewhere: Set<string>, shown: Set<string>): Notes {
  function isNew(key: string): boolean {
    if (shownElsewhere.has(key)) return false;
    shown.add(key);
    return true;
  }
  return {
    receipts: notes.receipts?.filter(({ id, status, text }) => isNew(`${id} ${status} ${text}`)),
    displays: notes.displays?.filter((display) => isNew(JSON.stringify(display))),
  };
}
