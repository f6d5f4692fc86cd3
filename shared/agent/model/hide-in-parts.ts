import type { Part } from '@google/genai';
import type { Cards } from '../sessions/cards.js';
import { SKIP_SIGNATURE } from './build-contents.js';

/**
 * An answer's parts without the cards that the model wrote. A signature may cover what it is
 * attached to, so an answer that is changed goes back to Gemini without its own.
 */
export function hideInParts(
  parts: Part[],
  cards: Pick<Cards, 'hideInText' | 'hideInData'>,
): Part[] {
  // A stream splits text anywhere, also within a number.
  const join = (thought: boolean): string =>
    parts.map((part) => (Boolean(part.thought) === thought ? (part.text ?? '') : '')).join('');
  const [said, thoughts] = [join(false), join(true)];
  const calls = parts.flatMap((part) => part.functionCall ?? []);
  const text = cards.hideInText(said);
  const written = calls.map(({ args }) => args);
  const args = cards.hideInData(written);
  if (text === said && args === written && cards.hideInText(thoughts) === thoughts) return parts;
  return [
    ...(text ? [{ text }] : []),
    ...calls.map((call, index) => ({
      functionCall: { ...call, args: args[index] },
      thoughtSignature: index === 0 ? SKIP_SIGNATURE : undefined,
    })),
  ];
}
