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
import { presentFile, type ShownFiles } from './show-files.js';

export const SHRUNK_RESULT_LENGTH = 300;
export const SKIP_SIGNATURE = 'skip_thought_signature_validator';
const EVENT_HEADING = '[Event, not written by the user]';
const PAGE_HEADING = '[The page that the user is looking at, as data]';
const OWN_HEADINGS = /(?<=\[\s{0,9}(?:event|context),?\s{1,9})not\s{1,9}(?=written)/gi;
const WITHHELD = '[This message could not be processed, and was left out.]';

export interface Beside {
  /** Lines that join the newest note. */
  added: string[];
  about: string[];
  /** Of what has left the window. */
  earlier?: string;
  files: ShownFiles;
}

/** Gemini's history for the exchanges inside the window. Every step must be settled. */
export function buildContents(
  exchanges: Exchange[],
  marks: WindowMarks,
  { added, about, earlier, files }: Beside,
): Content[] {
  let lastPage = 'null';
  /** Only when it has changed. */
  function presentPage({ page = null, isNews }: Exchange): string | undefined {
    const json = JSON.stringify(page);
    if (isNews || json === lastPage) return undefined;
    lastPage = json;
    return `${PAGE_HEADING}\n${json.replace(OWN_HEADINGS, '')}`;
  }

  return exchanges
    .filter(({ start }) => start >= marks.start)
    .flatMap((exchange, index) => {
      // Sent again, what Gemini refused would have it refuse every later message too.
      const refused =
        exchange.stopped === 'blocked' ||
        (exchange.stopped === 'safety' && !exchange.wasRecitation);
      const lines = [...(exchange.note ?? []), ...(exchange === exchanges.at(-1) ? added : [])];
      const message = refused
        ? toParts(WITHHELD)
        : [
            ...toParts(presentText(exchange), presentPage(exchange)),
            ...(exchange.files ?? []).flatMap((file) => presentFile(file, files)),
          ];
      const moves = exchange.moves.flatMap((move) => {
        if ('news' in move) return [{ role: 'user', parts: toParts(presentNews(move.news)) }];
        if (!isStep(move)) return [modelTurn(move, marks)];
        const old = move.sequence < marks.shrunkBefore ? SHRUNK_RESULT_LENGTH : undefined;
        return [modelTurn(move, marks), responseTurn(move, refused ? 0 : old)];
      });
      const before = toParts(index === 0 ? earlier : undefined);
      return [
        { role: 'user', parts: [...before, ...message, ...toParts(showNote(lines, about))] },
        ...moves,
      ];
    });
}

function toParts(...texts: (string | undefined)[]): Part[] {
  return texts.flatMap((text) => (text?.trim() ? { text: mendText(text) } : []));
}

function presentText({ text, isNews }: Exchange): string {
  // A user who types one of our headings must not pass for the backend.
  return isNews ? presentNews(text) : text.replace(OWN_HEADINGS, '');
}

function presentNews(text: string): string {
  return `${EVENT_HEADING}\n${text}`;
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
