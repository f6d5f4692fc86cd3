import { isBlank, isList, isRecord, shorten } from '../../../values/json.js';
import { fillIn } from '../../../values/locale.js';
import { toJsonValue } from '../../../values/write-json.js';
import type { HandlerContext } from '../../definition/tool-definition.js';
import { formatMoney, isMoney } from '../../fields/format-money.js';
import { LONGEST_SUMMARY } from '../../invocation/read-confirmation.js';
import { chooseRecordPhrases, type RecordPhrases } from './record-phrases.js';
import { writeTime } from './write-time.js';

const LONGEST_NAME = 200;
const CONTEXT_BEFORE_CHANGE = 20;

type Wording = RecordPhrases & Pick<HandlerContext, 'locale' | 'timeZone'>;

export interface Change {
  label: string;
  /** Related records stand here by their names. */
  before: unknown;
  after: unknown;
  /** What the model wrote for the field. */
  given: unknown;
}

/** A line for each changed field. A creation has no `name`, and nothing before. */
export function summarizeSave(
  noun: string,
  name: string | undefined,
  changes: Change[],
  context: HandlerContext,
): string {
  const { locale, timeZone } = context;
  const wording = { ...chooseRecordPhrases(context), locale, timeZone };
  const heading =
    name === undefined
      ? fillIn(wording.createRecord, { noun })
      : fillIn(wording.changeRecord, { noun, name: quoteName(name) });
  const lines = changes.map(({ label, before, after, given }) => ({
    label,
    sides: (name === undefined ? [after] : [before, after]).map((side) =>
      writeValue(side, given, wording),
    ),
  }));
  // Long values give way, the longest first, until the whole can be shown.
  for (let room = LONGEST_SUMMARY; ; room = Math.floor(room * 0.8)) {
    const written = lines.map(
      ({ label, sides }) => `${label}: ${fit(sides, room, wording).join(' → ')}`,
    );
    const summary = [heading, ...written].join('\n');
    if (summary.length <= LONGEST_SUMMARY || room < CONTEXT_BEFORE_CHANGE) return summary;
  }
}

export function quoteName(name: string): string {
  return quote(shorten(name, LONGEST_NAME));
}

function writeValue(held: unknown, given: unknown, wording: Wording): string {
  const write = (child: unknown): string => writeValue(child, given, wording);
  const value = toJsonValue(held);
  if (isBlank(value)) return wording.valueNone;
  const time = writeTime(value, given, wording);
  if (time) return time;
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'boolean') return value ? wording.valueTrue : wording.valueFalse;
  if (isMoney(value)) return formatMoney(value, wording.locale);
  if (isList(value)) return `[${value.map(write).join(', ')}]`;
  if (!isRecord(value)) return String(value);
  const entries = Object.entries(value).filter(([, child]) => child !== undefined);
  return `{${entries.map(([key, child]) => `${quote(key)}: ${write(child)}`).join(', ')}}`;
}

/** So that a value can neither pass for a line of the summary, nor hide text or turn it around. */
function quote(text: string): string {
  // The two joiners stay, since Persian and many emoji are written with them.
  return JSON.stringify(text).replace(
    /(?!\p{Join_Control})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (sign) => {
      const code = (sign.codePointAt(0) ?? 0).toString(16);
      return code.length > 4 ? `\\u{${code}}` : `\\u${code.padStart(4, '0')}`;
    },
  );
}

/** A text that is cut still shows where it first differs, and says how long it is. */
function fit(sides: string[], room: number, { valueCut }: Wording): string[] {
  const [first = '', second = ''] = sides;
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  return sides.map((text) => {
    if (text.length <= room) return text;
    const start = same < room / 2 ? 0 : Math.max(0, same - CONTEXT_BEFORE_CHANGE);
    const part = text.slice(start).replace(/^\p{Surrogate}/u, '');
    return `${start > 0 ? '…' : ''}${shorten(part, room)} ${fillIn(valueCut, { length: text.length })}`;
  });
}
