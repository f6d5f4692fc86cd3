import { isQuestionAbout } from './describe.js';
import { isFreeText } from './fit-token.js';
import { matchTool, type Match } from './match-tool.js';
import { isFinished, readNextTool, type History, type Turn } from './read-history.js';
import { listChain, type Tool } from './read-tools.js';
import { readValues } from './read-values.js';
import { readTakenBack } from './take-back.js';
import { asksToRetry, findKeywords } from './words.js';

export interface Goal {
  tool: Tool;
  /** The turn in which the user asked for it. */
  start: number;
}

/** More than one word of a tool's name scores: enough to be a new request, not an answer. */
const clearMatch = 5;

/** Replays the conversation to find what the newest message is about. */
export function findGoal(tools: Tool[], history: History): Goal | undefined {
  let unfinished: Goal[] = [];
  let current: Goal | undefined;
  for (const [index, turn] of history.turns.entries()) {
    if (readTakenBack(turn.text, tools)) {
      unfinished = [];
      current = undefined;
      continue;
    }
    const match = matchTool(tools, { ...history, turns: history.turns.slice(0, index + 1) });
    const goal =
      unfinished.findLast(({ tool }) => continues(tool, turn, match, history.today)) ??
      (match && { tool: match.tool, start: index });
    const named = turn.calls.map(readNextTool).findLast(Boolean);
    const next = tools.find(({ name }) => name === named);
    current = next ? { tool: next, start: index } : goal;
    unfinished = [
      ...unfinished.filter((other) => other !== goal),
      ...(current ? [current] : []),
    ].filter(({ tool }) => !turn.calls.some((call) => call.name === tool.name && isFinished(call)));
  }
  return current;
}

function continues(tool: Tool, message: Turn, match: Match | undefined, today: string): boolean {
  const chain = listChain(tool);
  if (match && chain.includes(match.tool)) return true;
  if (match && match.score >= clearMatch) return false;

  const parameters = chain.flatMap((link) => link.parameters);
  const asked = parameters.find((parameter) => isQuestionAbout(message.prompt, parameter));
  if (asked && (!match || (isFreeText(asked) && !message.text.includes('?')))) return true;
  // A pick from a list also fits every other tool that takes such a key.
  if (asked?.source && match?.tool.parameters.some(({ source }) => source === asked.source))
    return true;
  if (!match && asksToRetry(message.text)) return true;
  // Beside the words of another tool, only an unmistakable value counts, or one that is named.
  const words = findKeywords(message.text);
  const isNamed = parameters.some(
    (each) => each.pattern && words.includes(findKeywords(each.name).at(-1) ?? ''),
  );
  const reading = { message, today, distinctOnly: match !== undefined && !isNamed };
  return chain.some((link) => Object.keys(readValues({ tool: link, ...reading })).length > 0);
}
