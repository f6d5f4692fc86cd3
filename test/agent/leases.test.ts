import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { success } from '../../shared/index.js';
import { call, say, spyTool, startAgent, together } from '../support/agent.js';
import {
  hold,
  interceptStore,
  keysOf,
  skipTime,
  stopClock,
  textsOf,
  withKey,
} from '../support/durability.js';
import { testStores } from '../support/stores.js';

beforeEach(stopClock);

describe.each(testStores)('on $name', ({ create }) => {
  async function startPair(options) {
    const first = await startAgent({ store: create(), ...options });
    const second = await startAgent({ ...options, store: first.store, model: first.model });
    const here = await first.open();
    return { first, second, here, there: second.session(here.id) };
  }

  test('of messages that race on two instances, one gets the turn and the rest a 409', async () => {
    const slow = hold(say('First.'));
    const { here, there } = await startPair({ script: [slow.answer] });
    const refusals = [];
    const posts = [here, there, here, there, here, there].map(async (session, index) => {
      const { status, body, headers } = await session.post(`Message ${index}`);
      if (status !== 200) refusals.push([status, body.code, headers.get('retry-after')]);
    });
    await expect.poll(() => refusals.length, { timeout: 30_000 }).toBe(5);
    slow.release();
    await Promise.all(posts);

    expect(refusals).toEqual(Array(5).fill([409, 'session_busy', '1']));
    await there.send('Next');
    expect(await textsOf(here)).toEqual([expect.any(String), 'First.', 'Next', 'OK.']);
  });

  test('a lease lasts 12 s, and the instance that lost it commits and runs nothing', async () => {
    const pay = spyTool('pay');
    const frozen = hold(call('pay'));
    const { here, there } = await startPair({ script: [frozen.answer], tools: [pay] });
    const lost = here.post('Pay');
    await frozen.reached;
    skipTime(11_999);
    expect((await there.post('Hello')).status).toBe(409);
    skipTime(1);
    await there.send('Hello');
    frozen.release();

    expect((await lost).body.code).toBe('session_busy');
    expect(pay.runs).toEqual([]);
    const expected = ['Pay', expect.stringContaining('interrupted'), 'Hello', 'OK.'];
    expect([await textsOf(here), await textsOf(there)]).toEqual([expected, expected]);
  });

  test('an instance that lost its lease during a call cannot overwrite the result', async () => {
    const frozen = hold(success('late'));
    const pay = spyTool('pay', {
      idempotent: true,
      run: () => (pay.runs.length === 1 ? frozen.answer() : success('in time')),
    });
    const { here, there } = await startPair({ script: [call('pay')], tools: [pay] });
    const lost = here.post('Pay', withKey('a'));
    await frozen.reached;
    skipTime(12_000);
    const turn = await there.send('Pay', withKey('a'));
    frozen.release();

    expect((await lost).status).toBe(409);
    expect(turn.calls[0].result.result).toBe('in time');
    expect(await here.send('Pay', withKey('a'))).toEqual(turn);
    expect(keysOf(pay)).toHaveLength(1);
  });

  test('a turn that is alive keeps its lease for as long as it takes', async () => {
    let commits = 0;
    const store = interceptStore(create(), async (method, proceed) => {
      const answer = await proceed();
      if (method === 'commit') commits++;
      return answer;
    });
    const slow = hold(say('At last.'));
    const { here, there } = await startPair({ script: [slow.answer], store });
    const turn = here.send('Think');
    await slow.reached;
    for (let renewal = 0; renewal < 5; renewal++) {
      const before = commits;
      vi.advanceTimersByTime(4000);
      await expect.poll(() => commits, { timeout: 30_000 }).toBeGreaterThan(before);
    }
    expect((await there.post('Hello')).status).toBe(409);
    slow.release();
    expect((await turn).reply).toBe('At last.');
  });

  test.each(['lost', 'applied'])('a turn outlives a renewal that fails and is %s', async (fate) => {
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    let down = false;
    const store = interceptStore(create(), async (method, proceed) => {
      if (!down) return proceed();
      if (method === 'commit' && fate === 'applied') await proceed().catch(() => {});
      throw new Error('The store is down.');
    });
    const save = spyTool('save', { remember: { note: 'user' } });
    const slow = hold(say('Saved.'));
    const script = [call('save', { note: 'a' }), slow.answer];
    const { here, there } = await startPair({ script, store, tools: [save] });
    const turn = here.send('Save');
    await slow.reached;
    down = true;
    vi.advanceTimersByTime(4000);
    await expect.poll(() => log.mock.calls.join(), { timeout: 30_000 }).toContain('not renewed');
    down = false;
    slow.release();

    expect((await turn).reply).toBe('Saved.');
    expect(await there.read()).toMatchObject({
      state: { user: { note: 'a' } },
      messages: [{ text: 'Save' }, { calls: [{ result: { status: 'Success' } }] }],
    });
    expect(save.runs).toHaveLength(1);
  });

  test('a second yes does not approve what the dead turn of the first went on to ask', async () => {
    const frozen = hold(success('late'));
    const pay = spyTool('pay', {
      confirm: ({ note }) => `Pay ${note}?`,
      run: () => (pay.runs.length === 1 ? frozen.answer() : success('paid')),
    });
    const script = [together(call('pay', { note: 'rent' }), call('pay', { note: 'gas' }))];
    const { here, there } = await startPair({ script, tools: [pay], confirmByText: true });
    expect((await here.send('Pay both')).reply).toBe('(1 of 2) Pay rent?');
    const lost = here.post('yes');
    await frozen.reached;
    skipTime(12_000);
    await there.send('yes');
    frozen.release();
    await lost;

    expect(pay.runs.map(({ args }) => args.note)).toEqual(['rent']);
  });

  test("two sessions of one user keep each other's user state", async () => {
    const save = spyTool('save', {
      parameters: z.object({ name: z.string().optional(), city: z.string().optional() }),
      remember: { name: 'user', city: 'user' },
    });
    const slow = hold(call('save', { name: 'demo' }));
    const script = [
      call('save', { city: 'Oslo' }),
      say('OK.'),
      slow.answer,
      call('save', { city: 'Lima' }),
    ];
    const { here, second } = await startPair({ script, tools: [save] });
    await here.send('I am in Oslo');
    const turn = here.send('I am demo');
    await slow.reached;
    await (await second.open()).send('I moved to Lima');
    slow.release();
    await turn;

    expect((await here.read()).state.user).toEqual({ name: 'demo', city: 'Lima' });
  });
});
