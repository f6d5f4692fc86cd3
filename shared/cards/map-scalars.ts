import { isList, isRecord, maxDepth } from '../values/json.js';

/** Where a value stands: its key, the record that has it, and that record's own key. */
export interface Place {
  key: string;
  holder: Record<string, unknown>;
  outerKey: string;
}

type Change = (value: string | number, place: Place) => string | number;

const NOWHERE: Place = { key: '', holder: {}, outerKey: '' };
// Deeper data is cut before it is stored or shown, and a request wraps it in a few more levels.
const MOST_LEVELS = 2 * maxDepth;

/** Changes each text, key and whole number of JSON data. What is unchanged stays the same object. */
export function mapScalars<Data>(data: Data, change: Change): Data {
  function visit(value: unknown, place: Place, level: number): unknown {
    if (typeof value === 'string' || Number.isSafeInteger(value))
      return change(value as string | number, place);
    if (level > MOST_LEVELS) return value;
    if (isList(value)) {
      const items = value.map((item) => visit(item, place, level + 1));
      return items.every((item, index) => Object.is(item, value[index])) ? value : items;
    }
    if (!isRecord(value)) return value;
    let changed = false;
    const entries = Object.entries(value).map(([key, child]) => {
      const inner = { key, holder: value, outerKey: place.key };
      const entry = [String(change(key, NOWHERE)), visit(child, inner, level + 1)] as const;
      changed ||= entry[0] !== key || !Object.is(entry[1], child);
      return entry;
    });
    return changed ? Object.fromEntries(entries) : value;
  }
  return visit(data, NOWHERE, 0) as Data;
}
