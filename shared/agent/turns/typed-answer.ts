import type { AgentPhrases } from '../phrases/english.js';

export type AnswerWords = Pick<AgentPhrases, 'yes' | 'no' | 'afterYes' | 'afterNo'>;

// No plain answer is longer, and a longer text is not worth searching.
const LONGEST_ANSWER = 200;

/** Quotes, emphasis, and the emoji that can only agree. Any other may take a yes back. */
const DRESSING =
  /["“”„«»‹›「」『』‘‚*_`]|(?<![\p{L}\p{M}])'|'(?!\p{L})|[👍👌✅✔✓☑🆗🙂😊😀😃🙏👏❤\p{Emoji_Modifier}]|\uFE0F/gu;

/** How a message reads as the answer to a summary. `qualified` is a yes with more to say. */
export function readTypedAnswer(
  text: string,
  { yes, no, afterYes, afterNo }: AnswerWords,
): 'yes' | 'no' | 'qualified' | undefined {
  const typed = fold(text);
  // Before another word, an accent tells "sí" from "si", which begins a condition.
  const isJoined = /^\P{L}*[\p{L}\p{M}]+\s+\p{L}/u.test(text.slice(0, LONGEST_ANSWER));
  const fits = (word: string): boolean => !isJoined || simplify(text).startsWith(simplify(word));
  const isPlain = (words: string[], after: string[]): boolean =>
    typed.length <= LONGEST_ANSWER && consistsOf(typed, words.filter(fits), [...words, ...after]);
  if (isPlain(yes, afterYes)) return 'yes';
  if (isPlain(no, afterNo)) return 'no';
  const begins = (word: string): boolean =>
    typed.startsWith(word) && !/^[\p{L}\d]/u.test(typed.slice(word.length));
  return yes.map(fold).some(begins) ? 'qualified' : undefined;
}

/** Whether a text is one of the `first` words, followed by any number of the `later` ones. */
function consistsOf(typed: string, first: string[], later: string[]): boolean {
  const text = `${typed} `;
  const ends = new Set([0]);
  for (const at of ends) {
    for (const word of (at === 0 ? first : later).map(fold)) {
      if (word !== '' && text.startsWith(`${word} `, at)) ends.add(at + word.length + 1);
    }
  }
  return ends.has(text.length);
}

function fold(text: string): string {
  return simplify(text).replace(/[\u0300-\u030c\u0327]/g, '');
}

function simplify(text: string): string {
  return text
    .normalize('NFD')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(DRESSING, ' ')
    .replace(/[\s,.!¡;–—。、！，-]+/g, ' ')
    .trim();
}
