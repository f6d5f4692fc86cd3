import { digest } from '../../values/digest.js';
import type { Exchange } from '../conversation/conversation.js';

// The model is told what has changed, beside the user's message. A note stays in the history as it
// was sent, so that each request begins with the one before and Gemini's cache can serve that.

export const ABOUT_THE_USER = 'About the user';
export const NO_GUEST = 'Guest: no';
export const HEADING = '[Context, not written by the user]';

const TIME = / (\d\d:\d\d) in /;
/** What is said when a line no longer applies. */
const EMPTY = ['Already known: {}', 'Open requests: []', NO_GUEST];

/** Of lines such as `Today: …`, those that the notes in the window do not give as the latest. */
export function findChanges(lines: string[], window: Exchange[]): string[] {
  const told = readNotes(window);
  return lines.map(toStored).flatMap((line) => {
    const earlier = told.get(labelOf(line));
    if (labelOf(line) !== 'Today' || earlier?.replace(TIME, '') !== line.replace(TIME, ''))
      return line === earlier || (!earlier && EMPTY.includes(line)) ? [] : [line];
    const [now, last] = [line, earlier].map((one) => `Time: ${TIME.exec(one)?.[1]}`);
    return now === (told.get('Time') ?? last) ? [] : [now as string];
  });
}

/** Those that no note gives at all, as when the window has moved past them. */
export function findMissing(lines: string[], window: Exchange[]): string[] {
  const told = readNotes(window);
  return lines.map(toStored).filter((line) => !told.has(labelOf(line)) && !EMPTY.includes(line));
}

/** A note as the model reads it. What the app says of the user is there only while it still says so. */
export function showNote(stored: string[], current: string[]): string | undefined {
  const lines = stored.flatMap((line) =>
    labelOf(line) === ABOUT_THE_USER ? current.filter((one) => toStored(one) === line) : [line],
  );
  return lines.length > 0 ? [HEADING, ...lines].join('\n') : undefined;
}

/** What the app says of the user is never stored. */
function toStored(line: string): string {
  return labelOf(line) === ABOUT_THE_USER ? `${ABOUT_THE_USER}: ${digest(line)}` : line;
}

function readNotes(window: Exchange[]): Map<string, string> {
  const told = new Map<string, string>();
  for (const line of window.flatMap(({ note = [] }) => note)) {
    told.set(labelOf(line), line);
    if (labelOf(line) === 'Today') told.delete('Time');
  }
  return told;
}

function labelOf(line: string): string {
  return line.slice(0, line.indexOf(':'));
}
