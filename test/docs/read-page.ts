import { readFileSync } from 'node:fs';

const FENCE = /^( *)```(\w*).*\n([^]*?)^\1```$/gm;

export const readDoc = (name) =>
  readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');

/** The text under the heading that begins with these words, up to the next of its level. */
export function readSection(page, heading) {
  const section = page.split(/^## /m).find((text) => text.startsWith(heading));
  if (!section) throw new Error(`The page has no heading "${heading}".`);
  return section;
}

/**
 * A Markdown page's TypeScript samples, the targets of its links, and its headings' anchors.
 * A sample has a `file` if its first line is a comment that names one.
 */
export function readPage(text) {
  const samples = [...text.matchAll(FENCE)]
    .filter(([, , language]) => language === 'ts' || language === 'typescript')
    .map((match) => ({
      code: match[3],
      file: /^\/\/ (\S+\.ts)\n/.exec(match[3])?.[1],
      line: text.slice(0, match.index).split('\n').length + 1,
    }));
  const prose = text.replace(FENCE, '');
  const links = [...prose.replace(/`[^`\n]*`/g, '').matchAll(/\]\(([^)\s]+)[^)]*\)/g)].map(
    ([, target]) => target,
  );
  const anchors = [...prose.matchAll(/^#+ (.+)$/gm)].map(([, heading]) => toAnchor(heading));
  return { samples, links, anchors };
}

/** The contents of a text's code blocks in one language. */
export function readBlocks(text, language) {
  return [...text.matchAll(FENCE)]
    .filter((match) => match[2] === language)
    .map((match) => match[3]);
}

/** As GitHub makes it. */
function toAnchor(heading) {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}
