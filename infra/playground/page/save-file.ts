import type { SentFile } from 'surehand/client';

const KEEP_URL_MS = 60_000;

/** Downloads a user's file, under a name and a type that no browser takes for a page's. */
export function saveFile(bytes: Blob, { name, type }: SentFile): void {
  const ending = type.replace(/^.*\//, '.');
  const isNamedRight = name
    .toLowerCase()
    .replace(/\.jpg$/, '.jpeg')
    .endsWith(ending);
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  const download = isNamedRight ? name : name + ending;
  Object.assign(document.createElement('a'), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
