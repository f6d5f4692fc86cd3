import { join } from 'node:path';
import type { ToolManifest } from '../../../shared/tool/protocol/manifest.js';
import { readScenarios } from '../../eval/read-scenarios.js';
import type { Scenario } from '../../eval/scenario.js';

const MOST_SUGGESTIONS = 4;

/** Things to say to this project's agent: how its scenarios begin, or else its tools' names. */
export function suggestMessages(root: string, tools: ToolManifest[]): string[] {
  const openings = chooseOpenings(readEvals(root, tools));
  const offered = tools.filter(({ roles, after }) => roles.length === 0 && after.length === 0);
  const suggestions = openings.length > 0 ? openings : offered.map(({ name }) => spellOut(name));
  return suggestions.slice(0, MOST_SUGGESTIONS);
}

function readEvals(root: string, tools: ToolManifest[]): Scenario[] {
  const names = tools.map(({ name }) => name);
  try {
    return readScenarios([join(root, 'evals')], names);
  } catch {
    // A project need have none, and `surehand eval` explains a broken one.
    return [];
  }
}

/** The most common first, since a rare one tends to be a test of a refusal. */
function chooseOpenings(scenarios: Scenario[]): string[] {
  const counts = new Map<string, number>();
  for (const { user, roles, given, turns } of scenarios) {
    const text = turns[0]?.say;
    const needsSetUp = user !== 'demo' || roles.length > 0 || Object.keys(given).length > 0;
    if (text && !needsSetUp) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  // One for each first word, so that they are not all the same request.
  const byFirstWord = new Map<string, string>();
  for (const [text] of [...counts].sort(([, first], [, second]) => second - first)) {
    const [word = ''] = text.toLowerCase().split(/\s/);
    if (!byFirstWord.has(word)) byFirstWord.set(word, text);
  }
  return [...byFirstWord.values()];
}

function spellOut(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1 $2').replace(/[_-]+/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}
