import * as chrono from 'chrono-node';
import { findPhoneNumbersInText, isSupportedCountry } from 'libphonenumber-js/min';
import { findOffset } from '../../model/describe-user.js';
import { foldDigits } from './tokens.js';

// Dates, times and phone numbers, as ISO writes them. Only what has one reading is given.
// The build leaves this file out of an agent that has no use for it.

// Without its year, a date further from today than this could be the last such, or the next.
const NEAR_MS = 90 * 86_400_000;
const LONGEST_TEXT = 5000;

export interface Typed {
  text: string;
  createdAt: Date;
}

export function listReadings(
  { text, createdAt }: Typed,
  place: { locale: string; timeZone: string },
): string[] {
  const { language, region = '' } = new Intl.Locale(place.locale);
  const plain = foldDigits(text.slice(0, LONGEST_TEXT));
  const phones = findPhoneNumbersInText(plain, isSupportedCountry(region) ? region : undefined);

  const offset = findOffset(place.timeZone, createdAt);
  const reference = {
    instant: createdAt,
    timezone: -Date.parse(`1970-01-01T00:00${offset}`) / 60_000,
  };
  const [first] = new Intl.DateTimeFormat(place.locale).formatToParts(0);
  const parsers = chrono as unknown as Record<string, Pick<chrono.Chrono, 'parse'> | undefined>;
  const parser =
    language !== 'en' ? parsers[language] : first?.type === 'day' ? chrono.en.GB : chrono.en;
  const times = (parser?.parse(plain, reference) ?? []).flatMap(({ text: written, start, end }) => {
    // "en" alone does not say whether 3/4 is in March.
    const [, one = 13, other = 13] =
      /\b(\d\d?)[/.-](\d\d?)\b/.exec(written.replace(/\d{4}-\d\d-\d\d/g, '')) ?? [];
    const isUnsure = language === 'en' && !region && +one <= 12 && +other <= 12 && one !== other;
    return isUnsure
      ? []
      : [start, end ?? []].flat().flatMap((parts) => write(parts, written, createdAt));
  });
  return [...phones.map(({ number }) => number.number), ...times];
}

function write(parts: chrono.ParsedComponents, written: string, now: Date): string[] {
  const pad = (name: chrono.Component): string => String(parts.get(name)).padStart(2, '0');
  const hasYear = parts.isCertain('year') || Math.abs(+parts.date() - +now) < NEAR_MS;
  const date =
    parts.isCertain('day') &&
    parts.isCertain('month') &&
    hasYear &&
    `${pad('year')}-${pad('month')}-${pad('day')}`;
  // "At 5" may be either five.
  const isPlain =
    parts.isCertain('meridiem') || Number(parts.get('hour')) > 12 || /\d[:h]\d/.test(written);
  const time =
    parts.isCertain('hour') &&
    isPlain &&
    !parts.isCertain('timezoneOffset') &&
    `${pad('hour')}:${pad('minute')}`;
  return [date, time, date && time && `${date}T${time}`].filter((one) => one !== false);
}
