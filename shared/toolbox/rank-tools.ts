// Words are compared by their start, so that "payment" finds "pay" and "groups" finds "group".
import type { Tool } from '../tool/definition/tool.js';
import type { ToolManifest } from '../tool/protocol/manifest.js';

const STEM = 3;
const LONGEST_TEXT = 2000;
const WEIGHT = { follows: 8, usedHere: 4, inName: 2, inDescription: 0.25 };

export interface Hints {
  /** Those that the caller may use. */
  tools: Tool[];
  /** What the user has just written. */
  text: string;
  /** The tools that this conversation called last. */
  recent: string[];
}

/** The likeliest first, and otherwise in the agent's order. A wrong guess costs only a cold start. */
export function rankTools({ tools, text, recent }: Hints): Tool[] {
  const typed = listStems(text.slice(0, LONGEST_TEXT));
  const count = (words: string): number =>
    [...listStems(words)].filter((stem) => typed.has(stem)).length;
  const score = ({ name, description, after }: ToolManifest): number =>
    (after.some((earlier) => recent.includes(earlier)) ? WEIGHT.follows : 0) +
    (recent.includes(name) ? WEIGHT.usedHere : 0) +
    count(name) * WEIGHT.inName +
    count(description) * WEIGHT.inDescription;
  const ranked = tools
    .map((tool) => ({ tool, points: score(tool.manifest) }))
    .sort((first, second) => second.points - first.points)
    .map(({ tool }) => tool);
  // A likely tool's prerequisites are needed before it is.
  const withEarlier = (tool: Tool): Tool[] => [
    ...tools.filter(({ manifest }) => tool.manifest.after.includes(manifest.name)),
    tool,
  ];
  return [...new Set(ranked.flatMap(withEarlier))];
}

function listStems(text: string): Set<string> {
  const words = text.match(/\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,}/gu) ?? [];
  return new Set(words.map((word) => word.toLowerCase().slice(0, STEM)));
}
