import { isList, isRecord, shorten } from '../../../shared/values/json.js';
import { plainText } from '../../chat/plain-text.js';

// Not every published document is valid, so nothing in one is taken to have its proper type.

export type Node = Record<string, unknown>;

/** Gives what a `$ref` names, or throws. */
export type Resolve = (reference: string) => unknown;

export const asNode = (value: unknown): Node => (isRecord(value) ? value : {});
export const asList = (value: unknown): unknown[] => (isList(value) ? value : []);
export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Prose for the model, on one line and without the addresses of its links. */
export function asProse(value: unknown, longest: number): string {
  const text = plainText(asText(value).slice(0, longest * 4)).replace(
    /\[([^[\]]*)\]\([^()\s]*\)/g,
    '$1',
  );
  return shorten(text.replace(/\s+/g, ' ').trim(), longest);
}

/** An object of a document, which may be given by reference. */
export function follow(value: unknown, resolve: Resolve): Node {
  let node = asNode(value);
  for (const seen = new Set<unknown>(); typeof node.$ref === 'string';) {
    const { $ref, ...own } = node;
    if (seen.has($ref)) throw new Error('a reference leads only to itself');
    seen.add($ref);
    node = { ...asNode(resolve($ref)), ...own };
  }
  return node;
}
