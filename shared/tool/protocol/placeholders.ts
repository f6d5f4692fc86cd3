import type { SensitiveKind } from './manifest.js';

export function writePlaceholder(kind: SensitiveKind | 'FILE', count: number): string {
  return `<${kind}_${count}>`;
}

/** The placeholders of one kind that a text mentions. A model may drop the brackets or the case. */
export function findPlaceholders(kind: SensitiveKind | 'FILE', text: string): string[] {
  const mentions = text.matchAll(new RegExp(`${kind}_(\\d{1,9})`, 'gi'));
  return [...new Set([...mentions].map(([, count]) => writePlaceholder(kind, Number(count))))];
}
