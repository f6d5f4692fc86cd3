import type { Content } from '@google/genai';
import { NO_GUEST } from '../../shared/agent/model/context-note.js';
import type { Envelope } from '../../shared/result/envelope.js';
import type { Call } from './call.js';
import { readEvent } from './read-event.js';
import { readParts } from './read-parts.js';
import { FIND } from './read-tools.js';
import { allSentences, chooseSentences, type Sentences } from './sentences.js';

export type Values = Record<string, unknown>;

export interface Message {
  text: string;
  /** The last thing that the model said before it. */
  prompt: string;
}

/** A user's message, and the calls that followed it. */
export interface Turn extends Message {
  calls: Call[];
  hasSearched?: boolean;
  /** The labels of the files that came with it. */
  files?: string[];
}

export interface OpenRequest {
  id: string;
  tool: string;
}

export interface History {
  turns: Turn[];
  open: OpenRequest[];
  known: Values;
  /** Those that a guest sent before they were known. */
  earlierFiles: string[];
  /** What the user is looking at, as JSON. */
  page?: string;
  isGuest?: boolean;
  lacksStart?: boolean;
  today: string;
  sentences: Sentences;
}

export function readHistory(contents: Content[]): History {
  const history: History = {
    turns: [],
    open: [],
    known: {},
    earlierFiles: [],
    today: new Date().toISOString().slice(0, 10),
    sentences: chooseSentences(),
  };
  let prompt = '';
  for (const [index, { role, parts = [] }] of contents.entries()) {
    if (role === 'model') {
      const said = parts.map((part) => part.text ?? '').join('');
      // A question is still open after the answer to an event.
      const isNews = allSentences.some(({ news }) => said.startsWith(news));
      if (!readEvent(contents[index - 1]) || !isNews) prompt = said;
    } else if (parts.some((part) => part.text !== undefined)) {
      const { text, files, notes, page } = readParts(parts);
      history.page = page ?? history.page;
      for (const note of notes) readContext(note, history);
      if (readEvent(contents[index])) continue;
      history.turns.push({ text, files, prompt, calls: [] });
    } else {
      const calls = contents[index - 1]?.parts?.flatMap((part) => part.functionCall ?? []) ?? [];
      for (const [position, { name = '', args = {} }] of calls.entries()) {
        const { response } = parts[position]?.functionResponse ?? {};
        const outcome = (response?.output ?? response) as Envelope;
        const turn = history.turns.at(-1);
        if (turn && name === FIND) turn.hasSearched = true;
        else turn?.calls.push({ name, args, outcome });
      }
    }
  }
  return history;
}

/** A note has only what has changed. */
function readContext(context: string, history: History): void {
  history.today = /^Today: (\d{4}-\d\d-\d\d)/m.exec(context)?.[1] ?? history.today;
  const locale = /^The user's locale: ([\w-]+)/m.exec(context)?.[1];
  if (locale) history.sentences = chooseSentences(locale);
  const known = /^Already known: (\{.*\})$/m.exec(context)?.[1];
  if (known) history.known = JSON.parse(known) as Values;
  const open = /^Open requests: (\[.*\])$/m.exec(context)?.[1];
  if (open) history.open = JSON.parse(open) as OpenRequest[];
  if (/^The start of this conversation is missing/m.test(context)) history.lacksStart = true;
  const guest = /^Guest: \w+/m.exec(context)?.[0];
  if (guest) history.isGuest = guest !== NO_GUEST;
  // Read again with a member's tools, a guest's code would pass for an amount.
  if (guest === NO_GUEST)
    history.earlierFiles.push(...history.turns.splice(0).flatMap(({ files = [] }) => files));
}

export function listCalls(turns: Turn[]): Call[] {
  return turns.flatMap((turn) => turn.calls);
}

/** By the user, or by someone else, as in `card_declined`. */
export function isDeclined({ outcome }: Call): boolean {
  return outcome.status === 'Error' && outcome.error.code.endsWith('declined');
}

/** The user wrote something other than a plain answer to its confirmation. */
export function isUnanswered({ outcome }: Call): boolean {
  return outcome.status === 'Error' && ['unanswered', 'cancelled'].includes(outcome.error.code);
}

/** The call whose confirmation the newest message has interrupted. */
export function findUnanswered({ turns }: History): Call | undefined {
  return turns.at(-2)?.calls.findLast(isUnanswered);
}

/** The tool that a result says to call next, as in "Ask for the code, then call finishSignIn." */
export function readNextTool({ outcome }: Call): string | undefined {
  const instructions = outcome.status === 'Success' ? outcome.instructions : undefined;
  return /\bthen call ([\w.:-]*\w)/i.exec(instructions?.join(' ') ?? '')?.[1];
}

export function isFinished({ outcome }: Call): boolean {
  return outcome.status !== 'Error';
}
