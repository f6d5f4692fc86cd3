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
  if (!known.has(tool)) known.set(tool, takesStep(tool.run.toString()));
  return known.get(tool) === true;
}

/** Whether it takes `step` from its context: in its parameters, by a dot, or by taking that apart. */
function takesStep(source: string): boolean {
  const [head = '', context = ''] = PARAMETERS.exec(source) ?? [];
  const namesStep = (pattern: string): boolean =>
    /(^|,)\s*step\s*[:,}]/.test(pattern.slice(1).replace(/\{.*?\}/gs, ''));
  if (!context || context.startsWith('{')) return namesStep(context);
  const name = context.replaceAll('$', '\\$');
  const uses = new RegExp(
    `(?<![\\w$.])${name}\\.step\\s*[(,)]|(\\{[^{}]*\\})\\s*=\\s*${name}\\s*[;,]`,
    'g',
  );
  return [...source.slice(head.length).matchAll(uses)].some(
    ([, parts]) => !parts || namesStep(parts),
  );
}
