import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { ConflictError, createFirestoreStore } from '../../shared/store/index.js';

type Answer = [code: number, status: string, message?: string];

/** Commits to a server that gives these answers in turn, and then repeats the last. */
async function commitAgainst(answers: Answer[]) {
  let requests = 0;
  const server = createServer((_request, response) => {
    const [code, status, message = 'Refused.'] = answers[requests++] ?? answers.at(-1)!;
    response.writeHead(code, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ error: { code, message, status } }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const emulatorHost = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const error = await createFirestoreStore({ emulatorHost })
    .commit([{ collection: 'items', id: 'a', operation: 'create', data: {} }])
    .catch((error: unknown) => error);
  expect(error).toBeInstanceOf(Error);
  return { isConflict: error instanceof ConflictError, requests };
}

test.each<[Answer[], boolean, number]>([
  [[[409, 'ALREADY_EXISTS']], true, 1],
  [[[400, 'FAILED_PRECONDITION']], true, 1],
  [[[409, 'ABORTED']], true, 3],
  [[[400, 'INVALID_ARGUMENT']], false, 1],
  [[[404, 'NOT_FOUND', 'The database (default) does not exist for project demo']], false, 1],
  [[[503, 'UNAVAILABLE']], false, 3],
  [
    [
      [503, 'UNAVAILABLE'],
      [409, 'ALREADY_EXISTS'],
    ],
    false,
    2,
  ],
])('%j is a conflict: %s', async (answers, isConflict, requests) => {
  expect(await commitAgainst(answers)).toEqual({ isConflict, requests });
});
