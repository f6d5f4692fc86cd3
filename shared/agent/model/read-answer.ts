import type { GenerateContentResponse, Part } from '@google/genai';
import type { StopReason, Usage } from '../api.js';
import { readUsage } from './usage.js';

// With the text and the arguments that are stored beside them, this keeps a document under 1 MiB.
const LARGEST_ANSWER_BYTES = 300_000;
// Every call gets a document and a response, even one that is not made.
const MOST_CALLS = 100;
const SAFETY_REASONS = ['SAFETY', 'RECITATION', 'PROHIBITED_CONTENT', 'BLOCKLIST', 'SPII'];

export type Answer = { parts: Part[] } | { stopped: StopReason };

export interface AnswerListener {
  onText(text: string): void;
  onUsage(usage: Usage): void;
}

/** Reads a response to its end, and judges whether it may be stored and acted on. */
export async function readAnswer(
  chunks: AsyncIterable<GenerateContentResponse>,
  listener: AnswerListener,
): Promise<Answer> {
  const parts: Part[] = [];
  let finishReason: string | undefined;
  let blocked = false;
  let usage = readUsage();
  for await (const chunk of chunks) {
    const candidate = chunk.candidates?.[0];
    const arrived = (candidate?.content?.parts ?? []).filter(carriesSomething);
    parts.push(...arrived);
    finishReason = candidate?.finishReason ?? finishReason;
    blocked ||= Boolean(chunk.promptFeedback?.blockReason);
    if (chunk.usageMetadata) usage = readUsage(chunk.usageMetadata);
    const text = visibleText(arrived);
    if (text && (finishReason ?? 'STOP') === 'STOP') listener.onText(text);
  }
  listener.onUsage(usage);

  if (blocked) return { stopped: 'blocked' };
  if (finishReason === undefined) return { stopped: parts.length > 0 ? 'cut_off' : 'no_answer' };
  if (SAFETY_REASONS.includes(finishReason)) return { stopped: 'safety' };
  if (finishReason === 'MAX_TOKENS') return { stopped: 'too_long' };
  if (finishReason !== 'STOP' || !isUsable(parts)) return { stopped: 'no_answer' };
  const fits =
    Buffer.byteLength(JSON.stringify(parts)) <= LARGEST_ANSWER_BYTES &&
    parts.filter((part) => part.functionCall).length <= MOST_CALLS;
  return fits ? { parts } : { stopped: 'too_long' };
}

export function visibleText(parts: Part[]): string {
  return parts.map((part) => (part.thought ? '' : (part.text ?? ''))).join('');
}

export function hasCalls(parts: Part[]): boolean {
  return parts.some((part) => part.functionCall);
}

/** A stream closes with an empty text part, which matters only if it brings the signature. */
function carriesSomething(part: Part): boolean {
  return Object.entries(part).some(([key, value]) => key !== 'text' || value !== '');
}

function isUsable(parts: Part[]): boolean {
  if (!hasCalls(parts)) return visibleText(parts).trim() !== '';
  // Arguments in pieces are something that Surehand never asks for.
  return parts.every(
    ({ functionCall: call }) => !call || (call.name && !call.willContinue && !call.partialArgs),
  );
}
