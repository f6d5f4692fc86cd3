import type { Conversation } from './conversation.js';

const MOST_LINKS = 50;

/**
 * The URLs in the last turn's words that a tool gave as a whole value. One inside a longer text may
 * be a stranger's, and one that the model passed to a tool may only have been echoed.
 */
export function findGivenLinks({ turns }: Conversation, reply: string): string[] | undefined {
  const text = [...(turns.at(-1)?.said ?? []), reply].join('\n');
  if (!/https?:\/\//.test(text)) return undefined;
  const calls = turns.flatMap(({ openings, results }) => [
    ...openings.flatMap(({ outcome }) => outcome ?? []),
    ...results,
  ]);
  const given = new Set<string>();
  let written = '';
  for (const { args, result } of calls) {
    written += JSON.stringify(args);
    for (const url of result.status === 'Success' ? listUrls(result.result) : [])
      if (text.includes(url) && !written.includes(url)) given.add(url);
  }
  return given.size > 0 ? [...given].slice(0, MOST_LINKS) : undefined;
}

function listUrls(value: unknown): string[] {
  if (typeof value === 'string') return /^https?:\/\/[^\s"\\]{1,2000}$/.test(value) ? [value] : [];
  return typeof value === 'object' && value ? Object.values(value).flatMap(listUrls) : [];
}
