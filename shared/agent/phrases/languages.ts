import { RECORD_PHRASES, type RecordPhrases } from '../../tool/records/writes/record-phrases.js';
import {
  DEFAULT_LOCALE,
  DEFAULT_TIME_ZONE,
  readLocale,
  readTimeZone,
  widen,
} from '../../values/locale.js';
import { pick } from '../../values/pick.js';
import { english, type AgentPhrases } from './english.js';
import { french } from './french.js';
import { german } from './german.js';
import { portuguese } from './portuguese.js';
import { spanish } from './spanish.js';

const BUILT_IN: Record<string, AgentPhrases> = {
  en: english,
  es: spanish,
  de: german,
  fr: french,
  pt: portuguese,
};

/** All that code says to a person. A name in braces, such as `{summary}`, is filled in. */
export type Phrases = AgentPhrases & RecordPhrases;

/** The language and the clock of one person. */
interface Place {
  locale: string;
  timeZone: string;
}

/** An agent's phrases in each locale, and what it assumes of a user who names none. */
export class Languages {
  readonly #usual: Place;
  readonly #own = new Map<string, Partial<Phrases>>();

  constructor({
    locale = DEFAULT_LOCALE,
    timeZone = DEFAULT_TIME_ZONE,
    phrases = {},
  }: Partial<Place> & { phrases?: Record<string, Partial<Phrases>> }) {
    if (!readTimeZone(timeZone)) {
      throw new Error(
        `timeZone takes a name such as "Europe/Madrid", not ${JSON.stringify(timeZone)}.`,
      );
    }
    this.#usual = { locale: requireLocale('locale', locale), timeZone };
    for (const [tag, given] of Object.entries(phrases)) {
      this.#own.set(requireLocale('phrases', tag), checkPhrases(tag, given));
    }
  }

  placeOf({ locale, timeZone }: Partial<Place>): Place {
    return { locale: locale ?? this.#usual.locale, timeZone: timeZone ?? this.#usual.timeZone };
  }

  phrasesFor({ locale }: Partial<Place>): AgentPhrases {
    return Object.assign({}, ...this.#listLayers(locale)) as AgentPhrases;
  }

  /** Those that a Save or Delete tool would not choose by itself. */
  recordPhrasesFor({
    locale = DEFAULT_LOCALE,
  }: Partial<Place>): Record<string, string> | undefined {
    const own = widen(locale)
      .map((tag) => this.#own.get(tag))
      .reverse();
    const chosen = pick(Object.assign({}, ...own) as RecordPhrases, Object.keys(RECORD_PHRASES));
    return Object.keys(chosen).length > 0 ? chosen : undefined;
  }

  /** The later win: English, the agent's locale, the user's language, and then their region. */
  #listLayers(locale = this.#usual.locale): (Partial<Phrases> | undefined)[] {
    return [DEFAULT_LOCALE, this.#usual.locale, locale]
      .flatMap((wanted) => widen(wanted).reverse())
      .flatMap((tag) => [BUILT_IN[tag], this.#own.get(tag)]);
  }
}

function requireLocale(option: string, given: string): string {
  const locale = readLocale(given);
  if (locale) return locale;
  throw new Error(
    `${option} takes a locale such as "es" or "pt-BR", not ${JSON.stringify(given)}.`,
  );
}

function checkPhrases(tag: string, given: Partial<Phrases>): Partial<Phrases> {
  const usual: Record<string, string | string[]> = { ...english, ...RECORD_PHRASES };
  const entries = Object.entries<unknown>(given).filter(([, phrase]) => phrase !== undefined);
  for (const [name, phrase] of entries) {
    const model = Object.hasOwn(usual, name) ? usual[name] : undefined;
    const place = `phrases.${tag}.${name}`;
    if (model === undefined)
      throw new Error(`${place} is no phrase. There are: ${Object.keys(usual).join(', ')}.`);
    const isText = (one: unknown): boolean => typeof one === 'string' && one.trim() !== '';
    if (Array.isArray(model) ? !(Array.isArray(phrase) && phrase.every(isText)) : !isText(phrase)) {
      throw new Error(`${place} must be ${Array.isArray(model) ? 'a list of words' : 'a text'}.`);
    }
    const [stray] =
      String(phrase)
        .match(/\{\w+\}/g)
        ?.filter((blank) => !model.includes(blank)) ?? [];
    if (stray)
      throw new Error(
        `${place} has ${stray}, which is not filled in. In English it is: ${String(model)}`,
      );
  }
  return Object.fromEntries(entries);
}
