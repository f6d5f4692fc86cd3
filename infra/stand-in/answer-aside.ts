import type { Part } from '@google/genai';
import { findGoal } from './find-goal.js';
import { findUnanswered, type History } from './read-history.js';
import type { Tool } from './read-tools.js';
import { findRepeated } from './repeats.js';
import { drop, readTakenBack } from './take-back.js';

const refusal = /^\W*(no|nope|not now|don['’]t|do not)\b/i;

/** For a message during a confirmation that asks for nothing new: a reply, and the same call again. */
export function answerAside(tools: Tool[], history: History): Part[] | undefined {
  const { turns, sentences } = history;
  const { text = '', calls = [] } = turns.at(-1) ?? {};
  const unanswered = findUnanswered(history);
  if (!unanswered || calls.length > 0 || readTakenBack(text, tools)) return undefined;
  const goal = findGoal(tools, history);
  if (goal && findRepeated(goal, history) !== unanswered) return undefined;

  if (refusal.test(text)) return [drop(history)];
  const { name, args } = unanswered;
  const reply = text.includes('?') ? sentences.cannotAnswer : sentences.notDoneYet;
  return [{ text: reply }, { functionCall: { name, args } }];
}
