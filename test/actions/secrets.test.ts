import { beforeEach, expect, test, vi } from 'vitest';
import { call } from '../support/agent.js';
import { skipTime, withKey } from '../support/durability.js';
import { waitingTool } from '../support/queue.js';
import { startStaffed } from '../support/staff.js';

const [FIRST, SECOND] = ['a', 'b'].map((letter) => letter.repeat(32));
const useSecret = (secret, previous?) =>
  vi.stubEnv('SUREHAND_VAULT_SECRET', secret).stubEnv('SUREHAND_VAULT_SECRET_PREVIOUS', previous);

beforeEach(() => void useSecret(FIRST));

/** A pending call, a call with staff, a confirmation in a second session, and a queued message. */
async function leaveWaiting() {
  const link = waitingTool();
  const chat = await startStaffed({ tools: [link], script: [call('export')] });
  const first = await chat.session.send('Export', withKey('k'));
  const { item } = await chat.refer();
  const other = await chat.agent.open();
  const asked = await chat.ask(5, other);
  await chat.queue('Queued');
  link.finish();
  async function finish() {
    expect((await chat.sam.answer(item, { approve: true })).status).toBe(200);
    await other.approve(asked);
    await chat.sweep({ everything: true });
    await chat.pass(5000);
    expect(chat.tool.runs.map(({ args }) => args.amount).sort()).toEqual([5, 80]);
    expect(await chat.transcript()).toEqual(
      expect.arrayContaining(['user: Queued', 'event: It is done.', 'event: Refunded 80.']),
    );
  }
  return { ...chat, link, first, other, asked, finish };
}

test('what a wrong secret cannot open is kept, and goes on when the right one is back', async () => {
  const { sweep, pass, other, asked, finish } = await leaveWaiting();
  const log = vi.spyOn(console, 'log');
  useSecret(SECOND);
  skipTime(120_000);
  await sweep({ everything: true });
  await pass(5000);
  expect((await other.answer(asked.confirmation, true)).body.code).toBe('cannot_open');
  expect(String(log.mock.calls)).toMatch(
    /"ERROR","message":"An action cannot be opened with SUREHAND_VAULT_SECRET/,
  );
  log.mockRestore();
  useSecret(FIRST);
  await finish();
});

test('a secret that is lost for good blocks no session', async () => {
  const { other, session, queue, sweep, pass, transcript } = await leaveWaiting();
  useSecret(SECOND);
  expect([(await other.send('Hello')).reply, (await session.send('Hello')).reply]).toEqual([
    'OK.',
    'OK.',
  ]);
  skipTime(3_600_001);
  await queue('Later');
  await sweep();
  await pass();
  expect(await transcript()).toContain('user: Later');
});

test('a rotation loses nothing, not even tickets and idempotency keys', async () => {
  const { session, first, link, wake, finish } = await leaveWaiting();
  useSecret(SECOND, FIRST);
  expect((await wake(link.ticket())).status).toBe(202);
  expect(await session.send('Export', withKey('k'))).toEqual(first);
  await finish();
});
