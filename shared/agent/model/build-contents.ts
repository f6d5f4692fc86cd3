import type { Content, FunctionCall, Part } from '@google/genai';
import type { Envelope } from '../../result/envelope.js';
import type { WindowMarks } from '../sessions/database.js';
import type { Logged, ResultEntry, StepEntry } from '../sessions/entry.js';
import { clip } from '../tools/cut-result.js';

export const SHRUNK_RESULT_LENGTH = 300;
const SKIP_SIGNATURE = 'skip_thought_signature_validator';
const WITHHELD = '[This message could not be processed, and was left out.]';

/** Gemini's history for the part of the log inside the window. Every step must be settled. */
export function buildContents(entries: Logged[], marks: WindowMarks, note: string): Content[] {
  const results = new Map<string, ResultEntry>();
  for (const entry of entries) {
    if (entry.kind === 'result') results.set(`${entry.step}.${entry.index}`, entry);
  }
  const exchanges = splitExchanges(entries, marks.start);
  return exchanges.flatMap((exchange) => {
    // Sent again, what Gemini refused would have it refuse every later message too.
    const refused = exchange.some((entry) => entry.kind === 'reply' && entry.stopped === 'blocked');
    const notes = exchange === exchanges.at(-1) ? [{ text: note }] : [];
    return exchange.flatMap((entry): Content[] => {
      if (entry.kind === 'user') {
        const text = refused ? WITHHELD : mendText(entry.text);
        return [{ role: 'user', parts: [{ text }, ...notes] }];
      }
      if (entry.kind === 'step') {
        const shrink = refused
          ? 0
          : entry.sequence < marks.shrunkBefore
            ? SHRUNK_RESULT_LENGTH
            : undefined;
        return [modelTurn(entry.parts, entry, marks), responseTurn(entry, results, shrink)];
      }
      // The model does not see a confirmation being asked or answered, only the call's last result.
      if (entry.kind !== 'reply' || entry.confirmation) return [];
      return [modelTurn(entry.parts ?? [{ text: entry.text }], entry, marks)];
    });
  });
}

/** An exchange is a user's message and all that followed it. */
export function splitExchanges(entries: Logged[], start: number): Logged[][] {
  const exchanges: Logged[][] = [];
  for (const entry of entries) {
    if (entry.kind === 'user' && entry.sequence >= start) exchanges.push([]);
    exchanges.at(-1)?.push(entry);
  }
  return exchanges;
}

export function callsOf({ parts }: StepEntry): FunctionCall[] {
  return parts.flatMap((part) => part.functionCall ?? []);
}

function modelTurn(parts: Part[], { sequence }: Logged, marks: WindowMarks): Content {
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

function responseTurn(
  step: Logged<StepEntry>,
  results: Map<string, ResultEntry>,
  shrinkTo: number | undefined,
): Content {
  const parts = callsOf(step).map(({ id, name }, index) => {
    const result: Envelope = results.get(`${step.sequence}.${index}`)?.result ?? {
      status: 'Unknown',
    };
    const response = defuseRefs(shrinkTo === undefined ? result : shrink(result, shrinkTo));
    return { functionResponse: { id, name, response } };
  });
  return { role: 'user', parts };
}

function shrink(result: Envelope, length: number): object {
  const text = JSON.stringify(result);
  if (text.length <= length) return result;
  const instructions = [
    'This old result was shortened. If it is a lookup, call again for the rest.',
  ];
  return { status: result.status, start: clip(text, length), instructions };
}

/** Gemini takes a `$ref` key, at any depth, for a reference to media, and refuses the request. */
function defuseRefs(response: object): Record<string, unknown> {
  // Inside a JSON string every quote is escaped, so this can match only a key.
  const text = JSON.stringify(response).replace(/(?<=[{,])"\$ref":/g, '"_$$ref":');
  return JSON.parse(text, (_, value: unknown) =>
    typeof value === 'string' ? mendText(value) : value,
  ) as Record<string, unknown>;
}

/** Half of a surrogate pair is not valid in a request. */
function mendText(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\uFFFD');
}
