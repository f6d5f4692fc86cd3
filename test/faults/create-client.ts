import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Journal } from './journal.js';

const RETRY_MS = 100;
const PATIENCE_MS = 60_000;

/** Posts as one user, and retries as the docs say. Each attempt goes to the next agent in turn. */
export function createClient(agentUrls: string[], userId: string, journal: Journal) {
  let attempts = 0;
  return async function post(
    path: string,
    body: object,
    { key = randomUUID() as string, leaves = false } = {},
  ) {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(RETRY_MS)) {
      const answer = await fetch(agentUrls[attempts++ % agentUrls.length] + path, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          'x-user-id': userId,
          'idempotency-key': key,
        },
        body: JSON.stringify(body),
      })
        .then(async (response) => ({ status: response.status, text: await response.text() }))
        .catch(() => undefined);
      if (answer) journal.search('responses', answer.text);
      if (answer && answer.status < 300) return JSON.parse(answer.text);
      if (answer && answer.status < 500 && ![409, 429].includes(answer.status)) {
        throw new Error(`${path} answered ${answer.status}: ${answer.text}`);
      }
      if (leaves && answer?.status !== 409) return undefined;
      journal.count(`client: retries after ${answer?.status ?? 'a lost connection'}`);
    }
    throw new Error(`${path} had no answer in ${PATIENCE_MS / 1000} s.`);
  };
}
