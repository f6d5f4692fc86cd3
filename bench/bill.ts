import type { Content } from '@google/genai';

const CACHED_PRICE = 0.1;

export interface Request {
  systemInstruction?: unknown;
  tools?: unknown;
  contents: Content[];
}

/** In the order in which a model reads it. Signatures are no text, and are left out. */
export function writeRequest({ systemInstruction, tools, contents }: Request): string {
  const turns = contents.map(({ role, parts }) => [role, parts]);
  return JSON.stringify([systemInstruction, tools, turns], (key, value: unknown) =>
    key === 'thoughtSignature' ? undefined : value,
  );
}

/** In characters, for one conversation's requests. What a request shares with the one before is cached. */
export function bill(requests: string[]): { sent: number; billed: number } {
  let [sent, billed] = [0, 0];
  for (const [index, request] of requests.entries()) {
    const before = requests[index - 1] ?? '';
    let shared = 0;
    while (shared < before.length && before[shared] === request[shared]) shared++;
    sent += request.length;
    billed += request.length - shared * (1 - CACHED_PRICE);
  }
  return { sent, billed };
}
