import { listCurrencyCodes } from '../../../tool/fields/find-currency.js';

// The words that change what a number means, from `Intl`. People do not always write in their
// locale's language, so those of other languages count too. A word too many only has the user asked.

const BUILT_IN = ['en', 'es', 'de', 'fr', 'pt'];
const WIDESPREAD = [
  ...BUILT_IN,
  ...'it nl pl ru uk tr sv ar hi id vi th ja zh zh-TW ko'.split(' '),
];

// These are not in `Intl`.
const OTHER_SCALES =
  /^(k|mn?|mm|bn|grand|lakhs?|lacs?|crores?|cr|dozens?|hundreds?|hundert|cien|cientos|[十百千]|[십백]\p{L}*)$/u;
const MINOR_UNITS =
  /^(c[eéê]nt(s|avos?|imos?|imes?|esim[io])?|p|pence|penny|pennies|paise|paisa|groszy|gr|rappen|[øö]re|fils|kopecks?|копе\p{L}+|коп|kuruş|[分角毛銭])$/u;
const HALVES = /^(half|halb|einhalb|medi[oa]|mei[oa]|demie?|mezz[oa]|半)$/;

export interface Words {
  decimal: string;
  group: string;
  isScale(word: string): boolean;
  isHalf(word: string): boolean;
  /** A part of a currency's unit, or a percentage. */
  isPart(word: string): boolean;
  /** The currencies that it can name, if any. */
  currenciesOf(word: string): Set<string> | undefined;
  /** Such as "pm" and "evening", or with `isEarly`, "am" and "night". */
  isPeriod(word: string, isEarly: boolean): boolean;
}

const byLocale = new Map<string, Words>();
const MOST_LOCALES = 50;

export function findWords(locale: string): Words {
  if (byLocale.size > MOST_LOCALES) byLocale.clear();
  if (!byLocale.has(locale)) byLocale.set(locale, gatherWords(locale));
  return byLocale.get(locale) as Words;
}

export function foldWord(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{Sc}%]/gu, '');
}

function gatherWords(locale: string): Words {
  const own = new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).formatToParts(1_234_567.5);
  const [near, far] = [
    [locale, ...BUILT_IN],
    [locale, ...WIDESPREAD],
  ];
  const scales = once(() =>
    listWords(
      far,
      { notation: 'compact', compactDisplay: 'long' },
      'compact',
      [3, 4, 5, 6, 7, 8, 9, 12],
    ),
  );
  const shortScales = once(() =>
    listWords([locale, 'de'], { notation: 'compact' }, 'compact', [3, 5, 6, 9]),
  );
  const percents = once(() =>
    listWords(near, { style: 'unit', unit: 'percent', unitDisplay: 'long' }, 'unit'),
  );
  const currencies = once(() => listCurrencies(locale));
  const [early, late] = [
    [0, 1],
    [13, 16, 19, 22],
  ].map((hours) => once(() => listPeriods(near, hours)));
  return {
    decimal: own.find(({ type }) => type === 'decimal')?.value ?? '.',
    group: own.find(({ type }) => type === 'group')?.value.normalize('NFKC') ?? ',',
    // Korean writes the currency on to the scale.
    isScale: (word) =>
      OTHER_SCALES.test(word) ||
      shortScales().has(word) ||
      scales().has(word.replace(/(?<=^\p{sc=Hangul}).*/u, '')),
    isHalf: (word) => HALVES.test(word),
    isPart: (word) => word === '%' || MINOR_UNITS.test(word) || percents().has(word),
    currenciesOf: (word) =>
      [word, word.replace(/s$/, ''), word.replace(/e[sn]$/, ''), word.replace(/ais$/, 'al')]
        .map((one) => currencies().get(one))
        .find(Boolean),
    isPeriod: (word, isEarly) => (isEarly ? early : late)?.().has(word) === true,
  };
}

/** With 1, 2 and 5 of each power of ten, for the plural forms. */
function listWords(
  locales: string[],
  options: Intl.NumberFormatOptions,
  kind: string,
  powers = [0],
): Set<string> {
  const numbers = powers.flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power));
  const parts = [...new Set(locales)].flatMap((locale) => {
    const format = new Intl.NumberFormat(locale, options);
    return numbers.flatMap((number) => format.formatToParts(number));
  });
  return new Set(parts.filter(({ type }) => type === kind).map(({ value }) => lastWord(value)));
}

/** The user's own language gives its plurals and signs. The others give only a name, which is much quicker. */
function listCurrencies(locale: string): Map<string, Set<string>> {
  const found = new Map<string, Set<string>>();
  const note = (word: string, code: string): unknown =>
    found.set(word, (found.get(word) ?? new Set<string>()).add(code));
  const namers = BUILT_IN.map(
    (other) => new Intl.DisplayNames(other, { type: 'currency', fallback: 'none' }),
  );
  for (const currency of listCurrencyCodes()) {
    const own = (currencyDisplay: 'name' | 'narrowSymbol'): string[] => {
      const format = new Intl.NumberFormat(locale, {
        style: 'currency',
        currency,
        currencyDisplay,
        maximumFractionDigits: 0,
      });
      const parts = [1, 2, 5].flatMap((number) => format.formatToParts(number));
      return parts
        .filter(({ type, value }) => type === 'currency' && value !== currency)
        .map(({ value }) => value);
    };
    const names = namers.map((namer) => namer.of(currency) ?? '');
    for (const name of locale.startsWith('en') ? names : [...names, ...own('name')]) {
      const words = name.split(/[\s-]/).map(foldWord);
      // What stands between the first word and the last is such as "de" or "and".
      for (const word of [words[0], words.at(-1)])
        if (word && !/^[a-z]{1,2}$/.test(word)) note(word, currency);
    }
    for (const sign of own('narrowSymbol'))
      if (!/^\p{L}$/u.test(sign)) note(foldWord(sign), currency);
  }
  return found;
}

function listPeriods(locales: string[], hours: number[]): Set<string> {
  const formats = [...new Set(locales)].flatMap((locale) =>
    [undefined, 'long' as const].map(
      (dayPeriod) =>
        new Intl.DateTimeFormat(locale, {
          hour: 'numeric',
          hour12: true,
          timeZone: 'UTC',
          dayPeriod,
        }),
    ),
  );
  const parts = formats.flatMap((format) =>
    hours.flatMap((hour) => format.formatToParts(hour * 3_600_000)),
  );
  return new Set(
    parts.filter(({ type }) => type === 'dayPeriod').map(({ value }) => lastWord(value)),
  );
}

function lastWord(text: string): string {
  return foldWord(
    text
      .replace(/\.\s/g, '')
      .split(/[\s’']/)
      .at(-1) ?? '',
  );
}

/** Most messages need few of these lists, and each takes milliseconds to make. */
function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}
