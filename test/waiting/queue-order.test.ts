import { describe, expect, test, vi } from 'vitest';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { call, say, spyTool } from '../support/agent.js';
import { hold, interceptStore, skipTime } from '../support/durability.js';
import { down, startQueued } from '../support/queue.js';
import { DAY, personTool, startStaffed } from '../support/staff.js';

test('an ordinary message comes after those that are queued', async () => {
  const { queue, session, transcript } = await startQueued();
  await queue('Use my work address');
  await session.send('Order it');
  expect(await transcript()).toEqual([
    'user: Use my work address',
    'model: OK.',
    'user: Order it',
    'model: OK.',
  ]);
});

test('so does an approval', async () => {
  const { ask, queue, session, tool } = await startStaffed();
  const asked = await ask(5);
  await queue('Wait, no');
  expect([(await session.answer(asked.confirmation, true)).status, tool.runs]).toEqual([404, []]);
});

test.each([
  ['in the queue', []],
  ['in its turn', [down()]],
])('a message that has waited weeks %s lapses with a notice', async (_, script) => {
  const [unlock, deliver] = [spyTool('unlock'), vi.fn()];
  const { queue, pass, model } = await startQueued({ tools: [unlock], deliver, script });
  await queue('Unlock the door');
  if (script.length > 0) await pass(0);
  model.script.push(call('unlock'));
  skipTime(20 * DAY);
  await pass();
  expect([unlock.runs, deliver.mock.calls[0][0].text]).toEqual([
    [],
    expect.stringContaining('waited too long'),
  ]);
});

test('reads grow in line with the messages that are queued behind a slow turn', async () => {
  async function countReads(messages) {
    let reads = 0;
    const store = interceptStore(createEmbeddedStore(':memory:'), async (method, proceed) => {
      const answer = await proceed();
      if (method !== 'commit') reads += Math.max(1, answer.length);
      return answer;
    });
    const slow = hold(say('At last.'));
    const { session, queue, pass, transcript } = await startQueued({
      store,
      script: [slow.answer],
    });
    const turn = session.send('Slow');
    await slow.reached;
    for (let count = 0; count < messages; count++) await queue(`Message ${count}`);
    await pass(2000);
    slow.release();
    await turn;
    await pass(2000);
    const counted = reads;
    expect(await transcript()).toContain(`user: Message ${messages - 1}`);
    return counted;
  }
  expect(await countReads(100)).toBeLessThan(10 * (await countReads(10)));
});

describe('an event that wants an answer is told', () => {
  const READY = 'Your table is ready.';

  async function start(step) {
    const deliver = vi.fn();
    const chat = await startStaffed({ tools: [personTool()], script: [step, say(READY)], deliver });
    await chat.session.send('Go');
    await chat.event('The table is ready.', true);
    await chat.pass();
    expect(deliver).not.toHaveBeenCalled();
    return { ...chat, delivered: () => deliver.mock.calls.map(([{ text }]) => text).join() };
  }

  test.each([
    ['a confirmation expires', call('refund', { amount: 5 })],
    ['a hand-over expires', call('askForPerson')],
  ])('when %s', async (_, step) => {
    const { pass, delivered } = await start(step);
    await pass(31 * 60_000);
    expect(delivered()).toContain(READY);
  });

  test('when staff close a hand-over', async () => {
    const { sam, pass, delivered } = await start(call('askForPerson'));
    await sam.close((await sam.inbox())[0], {});
    await pass();
    expect(delivered()).toMatch(/the assistant is back\.\n\nYour table is ready/);
  });

  test('after an outage of the model', async () => {
    const deliver = vi.fn();
    const { event, pass, model } = await startQueued({ deliver, script: [down()] });
    await event('The table is ready.', true);
    await pass(0);
    model.script.push(down(), say(READY));
    skipTime(600_000);
    await pass(3000);
    expect(deliver.mock.calls).toMatchObject([[{ text: READY }]]);
  });
});
