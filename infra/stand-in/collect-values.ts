import { isFinished, type History, type Values } from './read-history.js';
import type { Tool } from './read-tools.js';
import { readBatch } from './read-values.js';

/** What the user has given for a tool since it last ran. `start` is the turn that set the goal. */
export function collectValues(tool: Tool, { turns, today }: History, start: number): Values {
  let held: Values = {};
  let wasRefused = false;
  let expectsChange = false;
  for (const [index, message] of turns.entries()) {
    const given = readBatch({
      tool,
      message,
      today,
      // What the request itself says outranks what was said before it.
      held: index === start ? {} : held,
      expectsChange,
      distinctOnly: index < start,
    });
    if (Object.keys(given).length > 0) expectsChange = false;
    for (const [lead] of wasRefused ? tool.alternatives : []) {
      if (!lead || !(lead.name in given)) continue;
      // Another card after a refusal has its own expiry and code, and replaces any other choice.
      for (const { name } of tool.alternatives.flat()) delete held[name];
      wasRefused = false;
    }
    Object.assign(held, given);

    for (const call of message.calls.filter(({ name }) => name === tool.name)) {
      if (isFinished(call)) held = {};
      const error = call.outcome.status === 'Error' ? call.outcome.error : undefined;
      wasRefused = error !== undefined && !error.issues;
      expectsChange = wasRefused;
      for (const { path } of error?.issues ?? []) delete held[path.split('.')[0] ?? ''];
    }
  }
  return held;
}
