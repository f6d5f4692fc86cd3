import type { Content } from '@google/genai';
import type { Envelope } from '../../shared/result/envelope.js';
import type { Call } from './call.js';
import { readEvent } from './read-event.js';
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
}

export interface OpenRequest {
  id: string;
  tool: string;
}

export interface History {
  turns: Turn[];
  open: OpenRequest[];
  known: Values;
  today: string;
  sentences: Sentences;
}

const contextHeading = '[Context, not written by the user]';

export function readHistory(contents: Content[]): History {
  const history: History = {
    turns: [],
    open: [],
    known: {},
    today: new Date().toISOString().slice(0, 10),
    sentences: chooseSentences(),
  };
  let prompt = '';
  for (const [index, { role, parts = [] }] of contents.entries()) {
    const texts = parts.flatMap((part) => part.text ?? []);
    if (role === 'model') {
      const said = texts.join('');
      // A question is still open after the answer to an event.
      const isNews = allSentences.some(({ news }) => said.startsWith(news));
      if (!readEvent(contents[index - 1]) || !isNews) prompt = said;
    } else if (texts.length > 0) {
      const hasContext = texts.length > 1 && texts.at(-1)?.startsWith(contextHeading);
      if (hasContext) readContext(texts.pop() ?? '', history);
      if (readEvent(contents[index])) continue;
      history.turns.push({ text: texts.join('\n'), prompt, calls: [] });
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

export function isFinished({ outcome }: Call): boolean {
  return outcome.status !== 'Error';
}
