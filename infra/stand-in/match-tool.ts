import { findKey } from './find-key.js';
import type { History } from './read-history.js';
import { listChain, type Tool } from './read-tools.js';
import { readValues } from './read-values.js';
import { findKeywords, splitWords } from './words.js';

export interface Match {
  tool: Tool;
  score: number;
}

/** The tool that has most in common with the newest message. */
export function matchTool(tools: Tool[], history: History): Match | undefined {
  return tools
    .map((tool) => ({ tool, score: rateWords(tool, history) + rateValues(tool, history) }))
    .filter(({ score }) => score > 0)
    .sort((first, second) => second.score - first.score)[0];
}

function rateWords(tool: Tool, { turns }: History): number {
  const text = turns.at(-1)?.text.replace(/\S+@\S+|<\w+>(?: \([^)]*\))?/g, '') ?? '';
  const chain = listChain(tool);
  const nameWords = findKeywords(tool.name);
  const otherWords = chain.flatMap(({ name, description, parameters }) =>
    findKeywords([name, description, ...parameters.map((each) => each.name)].join(' ')),
  );
  // A prerequisite's words count for the tool too, but alone they mean the prerequisite.
  let score = (1 - chain.length) / 4;
  for (const word of new Set(splitWords(text))) {
    const [keyword = ''] = findKeywords(word);
    if (nameWords.includes(keyword)) score += splitWords(tool.name).includes(word) ? 4 : 3;
    else if (otherWords.includes(keyword)) score += 1;
  }
  return score - nameWords.filter((word) => !findKeywords(text).includes(word)).length / 10;
}

function rateValues(tool: Tool, { turns, today }: History): number {
  const message = { text: turns.at(-1)?.text ?? '', prompt: '' };
  const countValues = (target: Tool, distinctOnly: boolean): number =>
    Object.keys(readValues({ tool: target, message, today, distinctOnly })).length;
  let score = listChain(tool).reduce((sum, link) => sum + 2 * countValues(link, true), 0);
  for (const parameter of tool.parameters) {
    if (!parameter.source || !parameter.isNeeded) continue;
    if (findKey(parameter, message.text, turns.slice(0, -1))) score += 2;
    else if (countValues(parameter.source, false) === 0) score -= 2;
  }
  return score;
}
