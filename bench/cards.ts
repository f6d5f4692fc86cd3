// Measures how often a number that is no card is changed, and how often a card is missed.
import { measureAmounts, measureCards, measureOtherNumbers, sum } from '../test/cards/measure.js';
import { printTable } from './statistics.js';

const EACH = 2000;
const MOST_CHANGED = 0.005;

const seed = Number(process.env.SEED ?? 2);
if (!Number.isSafeInteger(seed)) throw new Error('SEED must be a whole number.');
const share = (part: number, all: number): string =>
  `${part} of ${all} (${((100 * part) / all).toFixed(2)}%)`;

const others = measureOtherNumbers(seed, EACH);
const mistakes = sum(others, (count) => count.mistakes.length);
const distinct = sum(others, (count) => count.distinct);
const changed = sum(others, (count) => count.changed);
printTable(`Seed ${seed}. ${others.length} kinds of number that is no card.`, [
  ['', 'changed, of all', 'of those that can be told', 'such as'],
  ...others.map((count) => [
    count.name,
    share(count.changed, count.all),
    share(count.mistakes.length, count.distinct),
    JSON.stringify(count.mistakes[0]) ?? '',
  ]),
  ['all', share(changed, others.length * EACH), share(mistakes, distinct), ''],
]);

const cards = measureCards(seed, EACH);
const missed = sum(cards, (count) => count.missed.length);
const misread = sum(cards, (count) => count.misread.length);
printTable(`${cards.length} ways to type a valid card.`, [
  ['', 'missed', 'hidden but misread', 'such as'],
  ...cards.map((count) => [
    count.name,
    String(count.missed.length),
    String(count.misread.length),
    JSON.stringify(count.missed[0] ?? count.misread[0]) ?? '',
  ]),
  ['all', share(missed, cards.length * EACH), share(misread, cards.length * EACH), ''],
]);

const { all, wrong } = measureAmounts(seed, 10 * EACH);
printTable('An amount beside a card and its code.', [
  ['one of them lost or misread', 'such as'],
  [share(wrong.length, all), JSON.stringify(wrong.slice(0, 3))],
]);

if (missed > 0 || wrong.length > 0 || mistakes > distinct * MOST_CHANGED) process.exitCode = 1;
