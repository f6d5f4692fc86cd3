import type { Content, Part } from '@google/genai';
import type { Envelope } from '../../result/envelope.js';
import { shorten } from '../../values/json.js';
import {
  isStep,
  outcomeOf,
  type Exchange,
  type Reply,
  type Step,
} from '../conversation/conversation.js';
import type { WindowMarks } from '../storage/documents.js';
import { showNote } from './context-note.js';

export const SHRUNK_RESULT_LENGTH = 300;
export const SKIP_SIGNATURE = 'skip_thought_signature_validator';
const EVENT_HEADING = '[Event, not written by the user]';
const OWN_HEADINGS = /(?<=\[\s{0,9}(?:event|context),?\s{1,9})not\s{1,9}(?=written)/gi;
const WITHHELD = '[This message could not be processed, and was left out.]';

/** Gemini's history for the exchanges inside the window. Every step must be settled. `added` joins the newest note. */
export function buildContents(
  exchanges: Exchange[],
  marks: WindowMarks,
  { added, about }: Record<'added' | 'about', string[]>,
): Content[] {
  return exchanges
    .filter(({ start }) => start >= marks.start)
    .flatMap((exchange) => {
      // Sent again, what Gemini refused would have it refuse every later message too.
      const refused =
        exchange.stopped === 'blocked' ||
        (exchange.stopped === 'safety' && !exchange.wasRecitation);
      const text = refused ? WITHHELD : presentText(exchange);
      const lines = [...(exchange.note ?? []), ...(exchange === exchanges.at(-1) ? added : [])];
      const note = showNote(lines, about);
      const notes = note ? [{ text: mendText(note) }] : [];
      const moves = exchange.moves.flatMap((move) => {
        if ('news' in move) return [{ role: 'user', parts: [{ text: presentNews(move.news) }] }];
        if (!isStep(move)) return [modelTurn(move, marks)];
        const old = move.sequence < marks.shrunkBefore ? SHRUNK_RESULT_LENGTH : undefined;
        return [modelTurn(move, marks), responseTurn(move, refused ? 0 : old)];
      });
      return [{ role: 'user', parts: [{ text }, ...notes] }, ...moves];
    });
}

function presentText({ text, isNews }: Exchange): string {
  // A user who types one of our headings must not pass for the backend.
  return isNews ? presentNews(text) : mendText(text).replace(OWN_HEADINGS, '');
}

function presentNews(text: string): string {
  return `${EVENT_HEADING}\n${mendText(text)}`;
}

function modelTurn({ sequence, parts }: Reply, marks: WindowMarks): Content {
  return { role: 'model', parts: sequence < marks.unsignedBefore ? dropSignatures(parts) : parts };
}

function dropSignatures(parts: Part[]): Part[] {
  const firstCall = parts.find((part) => part.functionCall);
  return parts
    .filter((part) => part.functionCall ?? (part.text && !part.thought))
    .map((part) => ({
      ...part,
      thoughtSignature: part === firstCall ? SKIP_SIGNATURE : undefined,
    }));
}

function responseTurn({ calls }: Step, shrinkTo: number | undefined): Content {
  const parts = calls.map((call) => {
    const { id, name } = call.written;
    const result: Envelope = outcomeOf(call)?.result ?? { status: 'Unknown' };
    const approved = call.shown.findLast(({ approvedAt }) => approvedAt)?.summary;
    const whole = { ...sayOnce(result), ...(approved && { userApproved: approved }) };
    const body = defuseRefs(shrinkTo === undefined ? whole : shrink(whole, shrinkTo));
    // Gemini reserves `error`: with that key present, the rest would not count as the output.
    const response = 'error' in body ? { output: body } : body;
    return { functionResponse: { id, name, response } };
  });
  return { role: 'user', parts };
}

/** An error's message has the sentences of its issues. */
function sayOnce(result: Envelope): Envelope {
  if (result.status !== 'Error') return result;
  const { issues, ...error } = result.error;
  return Array.isArray(issues) && issues.every((issue) => error.message.includes(issue?.message))
    ? { ...result, error }
    : result;
}

function shrink(result: Envelope, length: number): object {
  const text = JSON.stringify(result);
  if (text.length <= length) return result;
  const instructions = [
    'This old result was shortened. If it is a lookup, call again for the rest.',
  ];
  return { status: result.status, start: shorten(text, length), instructions };
}

/** Gemini takes a `$ref` key, at any depth, for a reference to media, and refuses the request. */
function defuseRefs(response: object): Record<string, unknown> {
  const whole = JSON.stringify(response);
  if (!/\$ref|\\ud/.test(whole)) return response as Record<string, unknown>;
  // Inside a JSON string every quote is escaped, so this can match only a key.
  const text = whole.replace(/(?<=[{,])"\$ref":/g, '"_$$ref":');
  return JSON.parse(text, (_, value: unknown) =>
    typeof value === 'string' ? mendText(value) : value,
  ) as Record<string, unknown>;
}

/** Half of a surrogate pair is not valid in a request. */
function mendText(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}
