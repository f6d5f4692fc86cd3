// How a text is cut into the pieces that a guarded value must match whole.

const EDGES = /^[^\p{L}\p{N}]+|(?<![^\p{L}\p{M}\p{N}])[^\p{L}\p{M}\p{N}]+$/gu;
const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]';
// Hyphens, points, slashes and apostrophes join, as do the comma of "1,250" and the colon of "9:30".
const SEPARATOR = new RegExp(
  [
    '[;()[\\]{}<>"“”«»|!?=#—…、。]',
    '\\.{2,}',
    "(?=['’]s(?![\\p{L}\\p{N}]))",
    '(?<!\\d)[,:]|,(?!\\d{1,3}(?!\\d))|:(?!\\d)',
    // After an email address.
    '(?:[–/]|--)(?<=@\\S{1,99}\\.\\p{L}{2,20}(?:[–/]|--))',
    `(?<=${UNSPACED})|(?=${UNSPACED})|(?<=\\w)(?=\\p{sc=Hangul})`,
  ].join('|'),
  'u',
);
const URL = /(https?:\/\/[^\s<>"|)\]]+)/i;
const ADDRESS = /\S@\S|:\/\/|^[\w-]{1,63}(\.[\w-]{1,63}){0,9}\.[a-z]{2,20}(\/|$)/i;
const NUMBER_SIGN = /(?<![\p{L}\d@.-])(n\.?[º°]\.?|№|n[or]\.)(?=\d)/giu;
const DECIMAL = /^\d+(\.\d{1,3}|,\d{1,2})$/;

export function splitTokens(text: string): string[] {
  return foldDigits(
    text
      .replace(NUMBER_SIGN, '#')
      .normalize('NFKC')
      .replace(/\p{Cf}/gu, ''),
  )
    .split(URL)
    .flatMap((piece, index) =>
      index % 2 === 1 ? piece : piece.split(/\s+/).flatMap((chunk) => chunk.split(SEPARATOR)),
    )
    .filter(Boolean);
}

/** Unicode has each script's digits in runs of ten, from its zero. */
export function foldDigits(text: string): string {
  const plain = text.replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    const point = digit.codePointAt(0) ?? 0;
    let zero = point;
    while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
    return String((point - zero) % 10);
  });
  return plain.replaceAll('٫', '.').replaceAll('٬', ',').replaceAll('،', ', ');
}

/** A token without its letter case and punctuation, where those carry no meaning. */
export function foldToken(token: string): string {
  const bare = token.replace(EDGES, '').toLowerCase();
  if (ADDRESS.test(bare)) return fence(bare);
  return DECIMAL.test(bare) ? bare.replace(',', '.') : bare.replace(/[^\p{L}\p{M}\p{N}]/gu, '');
}

/** A whole value, as its folded tokens would read one after another. */
export function foldValue(value: string): string {
  const text = value.trim();
  if (ADDRESS.test(text) && !/\s/.test(text)) return fence(text.toLowerCase());
  return splitTokens(text).map(foldToken).join('');
}

/** With a point moved, or the word before it run on, an address is somebody else's. */
function fence(address: string): string {
  return ` ${address.replace(/^https:\/\/|\/$/g, '')} `;
}
