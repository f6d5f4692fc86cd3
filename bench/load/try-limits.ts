import { gzipSync } from 'node:zlib';
import type { RunningFunction } from '../start-function.js';

const AT_ONCE = 10;
const json = (text: string): string => JSON.stringify({ text });

/** Sends an agent the most that each limit allows, and more, several at once. Gives what went wrong. */
export async function tryLimits({ url, memory }: RunningFunction): Promise<string[]> {
  const bomb = gzipSync(Buffer.alloc(500_000_000));
  const chunks = () =>
    ReadableStream.from(Array.from({ length: 30 }, () => Buffer.alloc(1_000_000)));
  const attempts: [string, number, () => RequestInit][] = [
    ['a 30 MB body', 413, () => ({ body: Buffer.alloc(30_000_000) })],
    ['a 30 MB chunked body', 413, () => ({ body: chunks(), duplex: 'half' })],
    ['500 MB, compressed', 413, () => ({ body: bomb, headers: { 'content-encoding': 'gzip' } })],
    ['50,000 levels of nesting', 400, () => ({ body: '['.repeat(50_000) + ']'.repeat(50_000) })],
    ['1 MiB of nesting', 413, () => ({ body: '['.repeat(500_000) + ']'.repeat(500_000) })],
    ['100,001 characters', 413, () => ({ body: json('x'.repeat(100_001)) })],
    ['100,000 emoji', 200, () => ({ body: json('😀'.repeat(100_000)) })],
    ['100,000 characters of cards', 200, () => ({ body: json('4242424242424242, '.repeat(5555)) })],
  ];
  const faults: string[] = [];
  const post = (user: number, path: string, init: RequestInit = {}) =>
    fetch(url + path, {
      ...init,
      method: 'POST',
      headers: { 'x-user-id': `limits-${user}`, ...(init.headers as object) },
    });
  const open = async (user: number) =>
    `/sessions/${((await (await post(user, '/sessions')).json()) as { sessionId: string }).sessionId}/messages`;

  const paths = await Promise.all(Array.from({ length: AT_ONCE }, (_, user) => open(user)));
  for (const [name, status, init] of attempts) {
    const statuses = await Promise.all(
      paths.map((path, user) => post(user, path, init()).then((answer) => answer.status, String)),
    );
    console.log(`  ${AT_ONCE} × ${name}: ${memory().peak.toFixed(0)} MiB at most so far`);
    if (statuses.some((other) => other !== status)) faults.push(`${name}: ${statuses.join(' ')}`);
  }

  const sessions = await Promise.all(Array.from({ length: 130 }, () => open(AT_ONCE)));
  const answers = await Promise.all(
    sessions.map((path) => post(AT_ONCE, path, { body: json('Hello') })),
  );
  const served = answers.filter(({ ok }) => ok).length;
  if (served !== 120) faults.push(`Of 130 messages at once, ${served} were served.`);
  return faults;
}
