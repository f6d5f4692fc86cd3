import type { AnyDefinition } from '../definition/tool-definition.js';

// A handler with steps has no effect until one has begun. Knowing that of it beforehand, the agent
// is in no doubt when its first answer is lost. Not knowing it is safe, and may leave an action stuck.

const PARAMETERS =
  /^(?:async\s*)?(?:function\s*)?[\w$]*\s*\(\s*(?:[\w$]+|\{[^()]*?\})\s*,\s*(\{[^()]*\}|[\w$]+)\s*,?\s*\)/;

const known = new WeakMap<AnyDefinition, boolean>();

export function noteSteps(tool: AnyDefinition): void {
  known.set(tool, true);
}

/** Whether it has taken a step in this process, or its source plainly does. */
export function usesSteps(tool: AnyDefinition): boolean {
  if (!known.has(tool)) known.set(tool, callsStep(tool.run.toString()));
  return known.get(tool) === true;
}

function callsStep(source: string): boolean {
  const [head = '', context = ''] = PARAMETERS.exec(source) ?? [];
  const ownKeys = context.slice(1).replace(/\{.*?\}/gs, '');
  const [isTaken, alias = 'step'] = /(?:^|,)\s*step\s*(?::\s*([\w$]+))?\s*[,}]/.exec(ownKeys) ?? [];
  if (!context || (context.startsWith('{') && !isTaken)) return false;
  const callee = (isTaken ? alias : `${context}.step`).replace(/[$.]/g, '\\$&');
  return new RegExp(`(?<![\\w$.])${callee}\\(\\s*["'\`]`).test(source.slice(head.length));
}
