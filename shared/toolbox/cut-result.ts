import { failure, withInstructions, type Envelope } from '../result/envelope.js';
import { cutDepth, isRecord, isTooDeep, shorten } from '../values/json.js';

const LONGEST_RESULT = 20_000;
const KEPT_WHEN_CUT = 8000;
const MOST_BYTES = 200_000;

/** The copy for the model and the log. */
export function cutResult(given: Envelope): Envelope {
  const envelope = cutDepth(given) as Envelope;
  return JSON.stringify(envelope).length <= LONGEST_RESULT ? envelope : cutOff(envelope);
}

function cutOff(envelope: Envelope): Envelope {
  const instructions = envelope.instructions?.slice(0, 4).map((text) => shorten(text, 500));
  return withInstructions({ ...cutBody(envelope), instructions }, [
    'This result was too large, and was cut. Narrow the request to see the rest.',
  ]);
}

export function isCut(result: unknown): result is { truncated: true; start: string } {
  if (!isRecord(result) || Object.keys(result).length !== 2) return false;
  return result.truncated === true && typeof result.start === 'string';
}

/** As code may get it: whole, or if it is too large or deep to store, so that `isCut` tells. */
export function keepWhole(envelope: Envelope): Envelope {
  const fits = !isTooDeep(envelope) && Buffer.byteLength(JSON.stringify(envelope)) <= MOST_BYTES;
  return fits ? envelope : cutOff(cutDepth(envelope) as Envelope);
}

/** The values that the model can read whole in a result, which may have been cut. */
export function readVisible(result: unknown): unknown {
  if (!isCut(result)) return result;
  let [closers, whole] = ['', 'null'];
  for (const { 0: sign, index } of result.start.matchAll(/"(?:[^"\\]|\\.)*"?|[[\]{},]/g)) {
    if (sign === '[' || sign === '{') closers = (sign === '[' ? ']' : '}') + closers;
    if (sign === ']' || sign === '}') closers = closers.slice(1);
    if (sign === ',') whole = result.start.slice(0, index) + closers;
  }
  try {
    return JSON.parse(whole);
  } catch {
    // A tool's own result has these two keys.
    return result;
  }
}

function cutBody(envelope: Envelope): Envelope {
  if (envelope.status === 'Success') {
    const start = shorten(JSON.stringify(envelope.result ?? null), KEPT_WHEN_CUT);
    return { status: 'Success', result: { truncated: true, start } };
  }
  if (envelope.status === 'Error') {
    const { code, message, retryable } = envelope.error;
    return failure(shorten(code, 100), shorten(message, KEPT_WHEN_CUT), { retryable });
  }
  if (envelope.status !== 'NeedsConfirmation') return { status: envelope.status };
  return { status: envelope.status, summary: shorten(envelope.summary, KEPT_WHEN_CUT) };
}
