import type { FunctionCall, GenerateContentResponse, Part } from '@google/genai';
import type { StopReason, Usage } from '../../api/agent-api.js';
import { isTooDeep } from '../../values/json.js';
import { readUsage } from '../conversation/usage.js';
import type { Cards } from '../sessions/cards.js';
import { throwIfFault } from './classify-fault.js';
import type { Prompt } from './gemini.js';
import { hideInParts } from './hide-in-parts.js';
import { screenSoFar, screenText } from './screen-text.js';

// With the text and the arguments that are stored beside them, this keeps a document under 1 MiB.
const LARGEST_ANSWER_BYTES = 300_000;
// Every call gets a document and a response, even one that is not made.
const MOST_CALLS = 100;
const SAFETY_REASONS = ['SAFETY', 'PROHIBITED_CONTENT', 'BLOCKLIST', 'SPII', 'MODEL_ARMOR'];

// Far past what a tool accepts, so that the tool can say so, and well short of a stack's end.
const DEEPEST_ARGUMENTS = 200;

export type ModelAnswer =
  | {
      parts: Part[];
      /** What the user is shown. */
      text: string;
      /** The tool that each call means, or the name as written when it means none. */
      tools: string[];
    }
  | { stopped: StopReason; printedCall?: boolean; wasRecitation?: boolean };

export type AnswerCards = Pick<Cards, 'hideInText' | 'hideSoFar' | 'hideInData'>;

export interface AnswerListener {
  onChunk(): void;
  onText(text: string): void;
  onUsage(usage: Usage): void;
}

/** Reads a response to its end, and judges whether it may be stored and acted on. */
export async function readAnswer(
  chunks: AsyncIterable<GenerateContentResponse>,
  {
    declarations,
    undeclared = [],
    textOnly,
  }: Pick<Prompt, 'declarations' | 'undeclared' | 'textOnly'>,
  listener: AnswerListener,
  cards: AnswerCards,
): Promise<ModelAnswer> {
  const toolNames = [...declarations.flatMap(({ name }) => name ?? []), ...undeclared];
  let shown = '';
  function show(text: string): void {
    if (text.length <= shown.length || text.trim() === '') return;
    listener.onText(text.slice(shown.length));
    shown = text;
  }

  const parts: Part[] = [];
  let finishReason: string | undefined;
  let blocked = false;
  let usage = readUsage();
  let answer: ModelAnswer = { stopped: 'no_answer' };
  for await (const chunk of chunks) {
    listener.onChunk();
    const candidate = chunk.candidates?.[0];
    parts.push(...(candidate?.content?.parts ?? []).filter(carriesSomething));
    finishReason = candidate?.finishReason ?? finishReason;
    blocked ||= Boolean(chunk.promptFeedback?.blockReason);
    if (chunk.usageMetadata) usage = readUsage(chunk.usageMetadata);
    answer = blocked ? { stopped: 'blocked' } : judge(parts, finishReason, toolNames, textOnly);
    if ('text' in answer) show(cards.hideInText(answer.text));
    else if (finishReason === undefined)
      show(cards.hideSoFar(screenSoFar(joinText(parts), toolNames)));
  }
  listener.onUsage(usage);
  throwIfFault(finishReason);
  if (!('text' in answer)) return answer;
  return { ...answer, text: cards.hideInText(answer.text), parts: hideInParts(parts, cards) };
}

function judge(
  parts: Part[],
  finishReason: string | undefined,
  toolNames: string[],
  textOnly: boolean,
): ModelAnswer {
  if (finishReason === undefined) return { stopped: parts.length > 0 ? 'cut_off' : 'no_answer' };
  if (SAFETY_REASONS.includes(finishReason)) return { stopped: 'safety' };
  if (finishReason === 'RECITATION') return { stopped: 'safety', wasRecitation: true };
  if (finishReason === 'ESCALATION') return { stopped: 'blocked' };
  if (finishReason === 'MAX_TOKENS') return { stopped: 'too_long' };
  const calls = parts.flatMap((part) => part.functionCall ?? []);
  const disobeyed = textOnly && calls.length > 0;
  if (finishReason !== 'STOP' || disobeyed || !calls.every(isUsable))
    return { stopped: 'no_answer' };
  if (
    Buffer.byteLength(JSON.stringify(parts)) > LARGEST_ANSWER_BYTES ||
    calls.length > MOST_CALLS
  ) {
    return { stopped: 'too_long' };
  }

  const resolve = (name: string): string | undefined => resolveToolName(name, toolNames);
  const { text, printedCall } = screenText(joinText(parts), (name) => resolve(name) !== undefined);
  const isBlank = text.trim() === '';
  if (calls.length === 0 && (printedCall || isBlank)) return { stopped: 'no_answer', printedCall };
  const tools = calls.map(({ name = '' }) => resolve(name) ?? name);
  return { parts, text: isBlank ? '' : text, tools };
}

function joinText(parts: Part[]): string {
  return parts.map((part) => (part.thought ? '' : (part.text ?? ''))).join('');
}

/** A stream closes with an empty text part, which matters only if it brings the signature. */
function carriesSomething(part: Part): boolean {
  return Object.entries(part).some(([key, value]) => key !== 'text' || value !== '');
}

/** Arguments in pieces are something that Surehand never asks for. */
function isUsable({ name, args, willContinue, partialArgs }: FunctionCall): boolean {
  const inPieces = Boolean(willContinue || partialArgs);
  return Boolean(name) && !inPieces && !isTooDeep(args, DEEPEST_ARGUMENTS);
}

// Gemini sees its tools as members of a namespace, and sometimes calls them so.
const NAMESPACE = /^(?:default_api|api|functions?|tools?)[.:/]+/i;

/** The one tool that a name can mean, apart from a namespace, letter case and word separators. */
function resolveToolName(written: string, toolNames: string[]): string | undefined {
  if (toolNames.includes(written)) return written;
  const wanted = fold(written.trim().replace(NAMESPACE, ''));
  const matches = toolNames.filter((name) => fold(name) === wanted);
  return matches.length === 1 ? matches[0] : undefined;
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}
