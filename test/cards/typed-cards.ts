import type { Random } from '../fuzz/random.js';
import { brands, drawDigits, inGroups, withLuhnDigit } from './digits.js';

export function drawCard(random: Random): string {
  const { prefixes, lengths } = random.pick(Object.values(brands));
  const length = random.below(4) > 0 ? lengths[0]! : random.pick(lengths);
  return withLuhnDigit(drawDigits(random, length - 1, random.pick(prefixes)));
}

const joined = (gap: string) => (card: string) => inGroups(card).join(gap);
const spaced = joined(' ');
const inScript = (zero: number) => (card: string) =>
  spaced(card).replace(/\d/g, (digit) => String.fromCodePoint(zero + Number(digit)));

export const waysToType: Record<string, (card: string) => string> = {
  unbroken: (card) => card,
  spaces: spaced,
  dashes: joined('-'),
  dots: joined('.'),
  slashes: joined('/'),
  colons: joined(':'),
  commas: joined(', '),
  underscores: joined('_'),
  'plus signs': joined('+'),
  'spaced en dashes': joined(' – '),
  'katakana dots': joined('・'),
  'katakana dashes': joined('ー'),
  'no-break spaces': joined('\u00a0'),
  'double spaces': joined('  '),
  tabs: joined('\t'),
  'a line each': joined('\r\n'),
  'wrapped once': (card) => spaced(card).replace(/(?<=^.{9}) /, '\n'),
  'mixed separators': (card) => spaced(card).replace(' ', '-'),
  'as on an Amex': (card) => card.replace(/(.{4})(.{6})/, '$1 $2 '),
  'in halves': (card) => card.replace(/.{8}/, '$& '),
  'in pairs': (card) => inGroups(card, 2).join(' '),
  'digit by digit': (card) => [...card].join(' '),
  'one space missing': (card) => spaced(card).replace(' ', ''),
  'with words between': joined(' then '),
  'with Japanese words between': joined('、それから'),
  'in brackets': (card) => `[${joined('] [')(card)}]`,
  'bidi marks': (card) => `\u202a${joined('\u200f \u200e')(card)}\u202c`,
  'zero-width characters': (card) => [...spaced(card)].join('\u200b'),
  'full-width digits': (card) => inScript(0xff10)(card).replaceAll(' ', '\u3000'),
  'Arabic-Indic digits': inScript(0x660),
  'Devanagari digits': inScript(0x966),
  'Thai digits': inScript(0xe50),
  'Burmese digits': inScript(0x1040),
  'bold mathematical digits': inScript(0x1d7ce),
};

export const cardSentences = [
  (card: string) => card,
  (card: string) => `My card number is ${card}.`,
  (card: string) => `pay my account with ${card}`,
  (card: string) => `Use ${card} please, exp 04/31, cvv 372`,
  (card: string) => `${card} 11/29 805`,
  (card: string) => `Pay $1,250.00 on B-1001: ${card}`,
  (card: string) => `Ana Ruiz\n${card}\n09/2030\n+34 612 345 678`,
  (card: string) => `Bitte 80 € von ${card} abbuchen`,
  (card: string) => `これで払います${card}お願いします`,
  (card: string) => `account ${card}, due 2027-03-01`,
];
