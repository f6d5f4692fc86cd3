import { shorten } from '../../shared/values/json.js';

const heading =
  "An extract by the offline stand-in, with the start of some of the user's messages:";
const keptAtEachEnd = 10;

/** In place of a rolling summary, it quotes the user's first and latest messages. */
export function writeExtract(request: string): string {
  const readAll = (label: string): string[] =>
    [...request.matchAll(new RegExp(`(?:^|\\n)${label}: ("(?:[^"\\\\]|\\\\.)*")`, 'g'))].map(
      ([, json = '""']) => JSON.parse(json) as string,
    );
  const earlier = readAll('Summary').flatMap((summary) => summary.split('\n').slice(1));
  const added = readAll('user').map((text) => `- ${shorten(text.replace(/\s+/g, ' '), 150)}`);
  const lines = [...earlier, ...added];
  lines.splice(keptAtEachEnd, lines.length - 2 * keptAtEachEnd);
  return [heading, ...lines].join('\n');
}
