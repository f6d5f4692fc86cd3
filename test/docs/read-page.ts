const FENCE = /^( *)```(\w*).*\n([^]*?)^\1```$/gm;

/** A Markdown page's TypeScript samples, the targets of its links, and its headings' anchors. */
export function readPage(text) {
  const samples = [...text.matchAll(FENCE)]
    .filter(([, , language]) => language === 'ts' || language === 'typescript')
    .map((match) => ({ code: match[3], line: text.slice(0, match.index).split('\n').length + 1 }));
  const prose = text.replace(FENCE, '');
  const links = [...prose.replace(/`[^`\n]*`/g, '').matchAll(/\]\(([^)\s]+)[^)]*\)/g)].map(
    ([, target]) => target,
  );
  const anchors = [...prose.matchAll(/^#+ (.+)$/gm)].map(([, heading]) => toAnchor(heading));
  return { samples, links, anchors };
}

/** As GitHub makes it. */
function toAnchor(heading) {
  return heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
}
