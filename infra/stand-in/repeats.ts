import type { Call } from './call.js';
import type { Goal } from './find-goal.js';
import { findKey } from './find-key.js';
import { isDeclined, listCalls, type History } from './read-history.js';
import { listChain } from './read-tools.js';
import { readBatch } from './read-values.js';
import { asksToRetry } from './words.js';

/** Whether calling the goal's tool now would offer, unasked, the very call that was declined. */
export function repeatsDecline(goal: Goal, history: History): boolean {
  const repeated = findRepeated(goal, history);
  const text = history.turns.at(-1)?.text ?? '';
  return repeated !== undefined && isDeclined(repeated) && !asksToRetry(text);
}

/** The last call of the goal's tool, if the newest message changes nothing about it. */
export function findRepeated({ tool, start }: Goal, { turns, today }: History): Call | undefined {
  const message = turns.at(-1);
  const calls = listCalls(turns.slice(start));
  const position = calls.findLastIndex(({ name }) => name === tool.name);
  if (!message || position < 0) return undefined;

  const picksRecord = tool.parameters.some(
    (each) => each.source && findKey(each, message.text, turns),
  );
  const givesValue = listChain(tool).some((link) => {
    const values = Object.values(readBatch({ tool: link, message, today }));
    if (link === tool) return values.length > 0;
    // Naming the same account again changes nothing.
    const before = JSON.stringify(
      calls.slice(0, position).findLast(({ name }) => name === link.name) ?? {},
    );
    return values.some((value) => !before.includes(JSON.stringify(value)));
  });
  return picksRecord || givesValue ? undefined : calls[position];
}
