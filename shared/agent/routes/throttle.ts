import type { IncomingMessage } from 'node:http';
import { HttpProblem, retryAfter } from '../../http/problem.js';
import { isDeployed } from '../../http/settings.js';

const MINUTE_MS = 60_000;
// Past this many callers in a minute the counts start again, so that they cannot fill the memory.
const MOST_CALLERS = 100_000;

/** Counts requests by the minute, in this instance's memory, so that a refusal costs no read. */
export class Throttle {
  readonly #mostPerMinute: number;
  readonly #counts = new Map<string, number>();
  #endsAt = 0;

  constructor(mostPerMinute: number) {
    this.#mostPerMinute = mostPerMinute;
  }

  /** Throws for one request too many. */
  count(caller: string, most = this.#mostPerMinute): void {
    const now = Date.now();
    if (now >= this.#endsAt || this.#counts.size >= MOST_CALLERS) {
      this.#counts.clear();
      this.#endsAt = now + MINUTE_MS;
    }
    const count = (this.#counts.get(caller) ?? 0) + 1;
    this.#counts.set(caller, count);
    if (count <= most) return;
    const detail = `A caller may make ${most} requests a minute.`;
    throw new HttpProblem(429, 'rate_limited', detail, retryAfter(this.#endsAt - now));
  }

  /** For a request that names no user. */
  countStranger({ headers, socket }: IncomingMessage, purpose: string, most?: number): void {
    // Cloud Run adds the address that it saw last. Anything before that is the caller's own word.
    const forwarded = isDeployed() && String(headers['x-forwarded-for']).split(',').at(-1);
    const address = (forwarded || socket.remoteAddress)?.trim().slice(0, 64) ?? '';
    this.count(`${purpose} ${findNetwork(address)}`, most);
  }
}

/** In IPv6 one subscriber has all the addresses that share a first half. */
function findNetwork(address: string): string {
  if (address.includes('.')) return address;
  const zeros = ':0'.repeat(Math.max(0, 9 - address.split(':').length));
  return address.replace('::', `${zeros}:`).split(':', 4).join(':');
}
