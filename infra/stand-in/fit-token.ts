import type { Parameter } from './read-tools.js';
import { spelledDate, type Token } from './split-tokens.js';

export interface Fit {
  value: unknown;
  /** False for a bare number or a name, which could be meant for many parameters. */
  isDistinct: boolean;
}

const formats: Record<string, RegExp> = {
  email: /^[^@\s]+@[^@\s]+\.\w+$/,
  uri: /^https?:\/\//,
  time: /^\d\d?:\d\d/,
  money: /^\p{Sc}?\d{1,7}(?:[.,\s]\d{2,3})*(?:\.\d)?(?:\p{Sc}|[kKmM%])?$/u,
  'card-expiry': /^(?:\d\d?[/-](?:\d\d){1,2}|\d{4}-\d\d|(?:0\d|1[0-2])\d\d|\p{L}{3,9} \d{4})$/u,
};
const numberWords = 'zero one two three four five six seven eight nine ten'.split(' ');
const dayMilliseconds = 86_400_000;

export function isFreeText(parameter: Parameter): boolean {
  const { type, format, pattern, example = '', source } = parameter;
  return (
    type === 'string' && !(format ?? pattern ?? parameter.enum ?? source) && !/\d/.test(example)
  );
}

/** The value that this token would be for this parameter, if it has the shape for it. */
export function fitToken(token: Token, parameter: Parameter, today: string): Fit | undefined {
  const { text } = token;
  if (parameter.enum ?? parameter.type === 'boolean') return undefined;
  if (isFreeText(parameter)) return token.isPhrase ? { value: text, isDistinct: false } : undefined;
  if (parameter.type === 'number' || parameter.type === 'integer') return fitNumber(text);
  if (parameter.format === 'date') {
    const value = readDate(text, today);
    return value ? { value, isDistinct: true } : undefined;
  }
  // A lenient pattern would take any word, so a plain word has to be asked for.
  if (/^[\p{L}'’ ]*$/u.test(text) && !/^\p{Lu}{2,}$/u.test(text)) return undefined;
  const shape = formats[parameter.format ?? ''] ?? parameter.pattern ?? deriveShape(parameter);
  const value = [text, text.replace(/[\s.-]/g, ''), text.toUpperCase()]
    .filter((spelling, index) => index !== 1 || /^\d{13,}$/.test(spelling))
    .find((spelling) => spelling === parameter.example || shape?.test(spelling));
  return value ? { value, isDistinct: !/^(?:\d{1,7}|\p{L}+)$/u.test(value) } : undefined;
}

function fitNumber(text: string): Fit | undefined {
  const word = numberWords.indexOf(text.toLowerCase());
  if (word >= 0) return { value: word, isDistinct: false };
  const digits = text.replace(/^[$€£]|,(?=\d{3})/g, '');
  return /^-?\d{1,12}(\.\d+)?$/.test(digits) ? { value: +digits, isDistinct: false } : undefined;
}

function readDate(text: string, today: string): string | undefined {
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return text;
  const offset = ['yesterday', 'today', 'tomorrow'].indexOf(text.toLowerCase());
  let time = offset < 0 ? NaN : Date.parse(today) + (offset - 1) * dayMilliseconds;
  if (spelledDate.test(text)) {
    const parseIn = (year: number | ''): number =>
      Date.parse(`${text.replace(/(?<=\d)[a-z]{2}/, '')} ${year} UTC`);
    const year = Number(today.slice(0, 4));
    const upcoming = parseIn(year) < Date.parse(today) ? year + 1 : year;
    time = parseIn(/\d{4}$/.test(text) ? '' : upcoming);
  }
  return Number.isNaN(time) ? undefined : new Date(time).toISOString().slice(0, 10);
}

/** The example with any digits in place of its own: `A-17` also stands for `A-2048`. */
function deriveShape({ example }: Parameter): RegExp | undefined {
  if (!example) return undefined;
  return new RegExp(`^${example.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replace(/\d+/g, '\\d+')}$`);
}
