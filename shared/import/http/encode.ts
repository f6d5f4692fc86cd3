import { randomUUID } from 'node:crypto';
import { isList, isRecord } from '../../values/json.js';

const SEPARATORS = { comma: ',', space: ' ', pipe: '|', tab: '\t' };

/** Without one, a list repeats its name, and an object's keys go in brackets. */
export type Style = keyof typeof SEPARATORS | 'spread' | 'deep' | 'json';

export type Pair = [name: string, text: string, style?: Style];

/** One value of a query or a form. An empty list is still sent, since no filter at all would match everything. */
export function toPairs(name: string, value: unknown, style?: Style): Pair[] {
  if (value === undefined) return [];
  if (style === 'json') return [[name, JSON.stringify(value)]];
  if (style && style !== 'spread' && style !== 'deep')
    return [[name, toText(value, SEPARATORS[style]), style]];
  if (!isList(value) && !isRecord(value)) return [[name, toText(value)]];
  const entries = Object.entries(value);
  if (entries.length === 0) return style === 'spread' ? [] : [[name, '']];
  return entries.flatMap(([key, child]) => {
    if (isRecord(value) && style === 'spread') return toPairs(key, child);
    const isRepeated = isList(value) && style !== 'deep' && typeof child !== 'object';
    return isRepeated ? toPairs(name, child) : toPairs(`${name}[${key}]`, child, 'deep');
  });
}

/** OpenAPI's `simple` style. */
export function toText(value: unknown, separator = ','): string {
  if (value === null || value === undefined) return '';
  if (typeof value !== 'object') return `${value as string}`;
  if (value instanceof Date) return value.toJSON();
  const items = (isList(value) ? value : Object.entries(value).flat()).map((item) => toText(item));
  if (!items.some((item) => item.includes(separator))) return items.join(separator);
  throw new Error(`An item of a list cannot hold "${separator}", which parts the items.`);
}

/** A list's commas stay as they are, since some servers part it before they decode it. */
export function encodePairs(pairs: Pair[]): string {
  const encoded = pairs.map(([name, text, style]) => {
    const items = style === 'comma' ? text.split(',') : [text];
    return `${encodeURIComponent(name)}=${items.map(encodeURIComponent).join(',')}`;
  });
  return encoded.join('&');
}

export function encodeMultipart(pairs: Pair[]): { type: string; text: string } {
  const boundary = randomUUID();
  const parts = pairs.map(([name, text]) => {
    const quoted = name.replace(/["\\\r\n]/g, encodeURIComponent);
    return `--${boundary}\r\nContent-Disposition: form-data; name="${quoted}"\r\n\r\n${text}\r\n`;
  });
  return {
    type: `multipart/form-data; boundary=${boundary}`,
    text: `${parts.join('')}--${boundary}--\r\n`,
  };
}
