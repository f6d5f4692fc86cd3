import { isList, isRecord } from '../../../shared/values/json.js';

const LONGEST_LINE = 72;

/** The one way by which a document's text gets into code. None goes in a comment. */
export function quote(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|'/g, (found) => (found === "'" ? "\\'" : found === '\\"' ? '"' : found))
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`);
  return `'${escaped}'`;
}

export function writeKey(name: string): string {
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : quote(name);
}

export function writeLiteral(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (isList(value)) return enclose('[]', value.map(writeLiteral));
  return isRecord(value) ? enclose('{}', writeEntries(value)) : String(value);
}

/** Leaves out what is absent or empty. */
export function writeEntries(values: object): string[] {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .filter(([, value]) => !isRecord(value) || Object.keys(value).length > 0)
    .map(([key, value]) => `${writeKey(key)}: ${writeLiteral(value)}`);
}

/** On one line if that is short, and otherwise an item to a line. */
export function enclose([start, end]: string, items: string[], separator = ','): string {
  const line = items.join(`${separator} `);
  const space = start === '{' && line ? ' ' : '';
  if (line.length <= LONGEST_LINE && !line.includes('\n'))
    return `${start}${space}${line}${space}${end}`;
  const lines = items.map((item) => `  ${item.replaceAll('\n', '\n  ')}${separator}\n`);
  return `${start}\n${lines.join('')}${end}`;
}
