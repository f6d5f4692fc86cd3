import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { MIB, readRawBody } from '../../shared/http/read-body.js';

function begin(bytes, headers = {}, maxBytes = 16 * MIB) {
  const request = Object.assign(new PassThrough(), { headers });
  const outcome = readRawBody(request, { maxBytes }).then(
    ({ length }) => length,
    ({ status, message }) => `${status} ${message}`,
  );
  request.write(bytes);
  return { request, outcome, end: () => (request.end(), outcome) };
}

test.each([
  ['plain', (bytes) => bytes, {}],
  ['compressed', gzipSync, { 'content-encoding': 'gzip' }],
])("a %s body may have the call's limit, and not a byte more", async (_, encode, headers) => {
  const read = (size) => begin(encode(Buffer.alloc(size)), headers, 7_000_000).end();
  expect(await read(7_000_000)).toBe(7_000_000);
  expect(await read(7_000_001)).toBe('413 The body is larger than 7 MB.');
});

test('large bodies share a bound, which small ones escape and each gives back', async () => {
  const large = Buffer.alloc(16 * MIB);
  for (let round = 0; round < 2; round++) {
    const [finished, cutOff, tooLarge] = [begin(large), begin(large), begin(large)];
    await setImmediate();
    expect(await begin(large).end()).toMatch(/^503 Too many large bodies/);
    expect(await begin(Buffer.alloc(MIB)).end()).toBe(MIB);

    cutOff.request.destroy(new Error('aborted'));
    tooLarge.request.write('x');
    expect(await Promise.all([finished.end(), cutOff.outcome, tooLarge.outcome])).toEqual([
      16 * MIB,
      '400 The body was cut off.',
      '413 The body is larger than 16 MiB.',
    ]);
  }
});
