import type { Part } from '@google/genai';
import type { ReplyVerdict } from '../../api/agent-api.js';
import { inTime } from '../../http/in-time.js';
import { logFault } from '../../http/log.js';
import { decideRule, logDecision } from '../../tool/protocol/decision.js';
import { shorten } from '../../values/json.js';
import { addUsage } from '../conversation/usage.js';
import { viewTurn } from '../conversation/views.js';
import type { Asked, ModelAsker, ModelRequest } from '../model/model-asker.js';
import type { ModelAnswer } from '../model/read-answer.js';
import type { OpenTurn } from '../sessions/open-turn.js';

const TIMEOUT_MS = 30_000;
const LONGEST = { replacement: 100_000, reason: 2000 };

type Spoken = Extract<ModelAnswer, { text: string }>;

/** Asks the model, and lets through only such words as the app's `checkReply` does. */
export async function askChecked(
  turn: OpenTurn,
  model: ModelAsker,
  question: ModelRequest,
): Promise<Asked> {
  const asked = await model.ask(question);
  const { outcome: answer, window } = asked;
  if (!turn.settings.checkReply || !('text' in answer) || answer.text === '') return asked;

  const verdict = await check(turn, answer);
  if (!verdict) return asked;
  if ('replace' in verdict)
    return { ...asked, outcome: reword(answer, turn.cards.hideInText(verdict.replace)) };
  if (!verdict.retry || question.sentBack) return { ...asked, outcome: reword(answer, '') };

  const sentBack = { text: answer.text, reason: shorten(verdict.retry, LONGEST.reason) };
  const again = await askChecked(turn, model, { ...question, window, sentBack });
  return { ...again, usage: addUsage(asked.usage, again.usage) };
}

/** A check that fails has not let the text through, and gives no reason to retry for. */
async function check(
  { settings: { checkReply, logOnly }, history, writer, actor, feed, log }: OpenTurn,
  { text, tools }: Spoken,
): Promise<ReplyVerdict | undefined> {
  const { calls, receipts } = structuredClone(viewTurn(history.turn));
  const about = { sessionId: writer.sessionId, userId: actor.userId };
  let verdict: ReplyVerdict | undefined;
  try {
    const draft = { ...about, text, isLast: tools.length === 0, calls, receipts };
    verdict = readVerdict(await inTime(checkReply?.(draft), TIMEOUT_MS));
  } catch (error) {
    logFault(log, 'checkReply failed', error);
    verdict = { retry: '' };
  }
  const objection =
    verdict && ('replace' in verdict ? 'replace' : verdict.retry ? 'retry' : 'internal');
  const decision = logDecision(log, decideRule('checkReply', { objection, logOnly }));
  feed.emit({ type: 'decision', ...decision });
  return decision.verdict === 'refused' ? verdict : undefined;
}

function readVerdict(given: unknown): ReplyVerdict | undefined {
  if (given === undefined || given === null) return undefined;
  const { replace, retry } = given as Record<string, unknown>;
  if (typeof replace === 'string') return { replace: shorten(replace, LONGEST.replacement) };
  if (typeof retry === 'string' && retry.trim()) return { retry };
  throw new Error('checkReply must return { replace: text }, { retry: reason }, or nothing.');
}

/** The model's history gets the new words too. Calls go on without words, but a reply cannot. */
function reword({ parts, tools }: Spoken, words: string): ModelAnswer {
  const text = words.trim() === '' ? '' : words;
  if (text === '' && tools.length === 0) return { stopped: 'withheld' };
  const spoken: Part[] = text === '' ? [] : [{ text }];
  return { text, tools, parts: [...spoken, ...parts.filter((part) => part.functionCall)] };
}
