import type { SentFile } from '../client/index.js';

/** The agent judges a file by its bytes. These only spare the user an upload that it would refuse. */
export const EXTENSIONS: Record<string, string[]> = {
  'image/png': ['.png'],
  'image/jpeg': ['.jpg', '.jpeg'],
  'image/webp': ['.webp'],
  'image/heic': ['.heic'],
  'image/heif': ['.heif'],
  'application/pdf': ['.pdf'],
};
const LARGEST_FILE = 7_000_000;
const KEEP_URL_MS = 60_000;

export type FileRefusal = 'wrongType' | 'tooLarge' | 'tooManyFiles';

export function judgeFile({ type, size }: File): FileRefusal | undefined {
  // A system may not know a type, such as HEIC.
  const isKnown = type !== '' && type !== 'application/octet-stream';
  if (size === 0 || (isKnown && !Object.hasOwn(EXTENSIONS, type))) return 'wrongType';
  return size > LARGEST_FILE ? 'tooLarge' : undefined;
}

/** Downloads a file, under a name and a type that no browser takes for a page's. */
export function saveFile(bytes: Blob, { name, type }: SentFile): void {
  const endings = EXTENSIONS[type] ?? ['.bin'];
  const isNamedRight = endings.some((ending) => name.toLowerCase().endsWith(ending));
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
  const download = isNamedRight ? name : name + endings[0];
  Object.assign(document.createElement('a'), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
