import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/stack.js';

test('shows calls, asks for approval and prints no control characters', async () => {
  const received: unknown[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as { text?: string };
    received.push([request.url, body]);
    const { 'x-user-id': user, 'x-user-roles': roles, authorization } = request.headers;
    const call = {
      name: 'pay',
      args: { n: '1' },
      repairs: [{ path: 'n', rule: 'number' }],
      result: { status: 'NoData' },
    };
    const turn = {
      reply: `\u001b[2J\u001b]0;title\u0007\r${user} ${roles} ${authorization}`,
      calls: [call],
      confirmation: body.text === 'pay' ? { id: 'c', summary: 'Pay 1?' } : undefined,
    };
    response.end(JSON.stringify(request.url === '/sessions' ? { sessionId: 's' } : turn));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  const args = ['chat', url, '--user', 'other', '--roles', 'staff', '--token', 't'];
  const { code, output } = await runCli(args, { input: 'pay\r\ny\n\npay\n\npay\nwait' });

  expect(code).toBe(0);
  expect(output).toContain(
    '  → pay {"n":"1"}\n  ~ repaired n: number\n  ← NoData\nagent> other staff Bearer t\nagent> Pay 1?\nApprove?',
  );
  const pay = ['/sessions/s/messages', { text: 'pay' }];
  expect(received.slice(1)).toEqual([
    pay,
    ['/sessions/s/confirmations/c', { approve: true }],
    pay,
    ['/sessions/s/confirmations/c', { approve: false }],
    pay,
    ['/sessions/s/messages', { text: 'wait' }],
  ]);
});
