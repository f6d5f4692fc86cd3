import { isTooDeep, maxDepth } from '../../coerce/values.js';
import { failure, withInstructions, type Envelope } from '../../result/envelope.js';

const LONGEST_RESULT = 20_000;
const KEPT_WHEN_CUT = 8000;

/** Keeps an envelope small and shallow enough to store and to send to the model. */
export function cutResult(given: Envelope): Envelope {
  const envelope = isTooDeep(given) ? (cutDepth(given, maxDepth) as Envelope) : given;
  if (JSON.stringify(envelope).length <= LONGEST_RESULT) return envelope;
  const instructions = envelope.instructions?.slice(0, 4).map((text) => clip(text, 500));
  return withInstructions({ ...cutBody(envelope), instructions }, [
    'This result was too large, and was cut. Narrow the request to see the rest.',
  ]);
}

function cutDepth(value: unknown, levels: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (levels === 0) return '[Nested too deeply, so cut.]';
  if (Array.isArray(value)) return value.map((item) => cutDepth(item, levels - 1));
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, cutDepth(child, levels - 1)]),
  );
}

function cutBody(envelope: Envelope): Envelope {
  if (envelope.status === 'Success') {
    const start = clip(JSON.stringify(envelope.result ?? null), KEPT_WHEN_CUT);
    return { status: 'Success', result: { truncated: true, start } };
  }
  if (envelope.status === 'Error') {
    const { code, message, retryable } = envelope.error;
    return failure(clip(code, 100), clip(message, KEPT_WHEN_CUT), { retryable });
  }
  if (envelope.status !== 'NeedsConfirmation') return { status: envelope.status };
  return { status: envelope.status, summary: clip(envelope.summary, KEPT_WHEN_CUT) };
}

/** Never splits a surrogate pair, since half of one is not valid in a request. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…`;
}
