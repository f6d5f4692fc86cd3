import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { fields, success } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import { call, outcomesOf, spyTool, together } from '../support/agent.js';
import { skipTime } from '../support/durability.js';
import { waitingTool } from '../support/queue.js';
import { personTool, startStaffed } from '../support/staff.js';
import { testStores } from '../support/stores.js';

const MINUTE = 60_000;
const NOTICE = 'I have asked a member of staff to take over. They will write to you here.';

async function handOver({
  step = call('askForPerson', { note: 'Upset.' }),
  tools = [],
  ...options
} = {}) {
  const chat = await startStaffed({ tools: [personTool(), ...tools], script: [step], ...options });
  const turn = await chat.session.send('A person, please');
  const [item] = await chat.sam.inbox();
  return { ...chat, turn, item };
}

describe.each(testStores)('on $name', ({ create }) => {
  test('staff take the conversation, and the model goes on knowing what was said', async () => {
    const { turn, item, session, sam, model, transcript, pass, event } = await handOver({
      store: create(),
    });
    expect(turn).toMatchObject({ reply: NOTICE, stopped: 'handed_over' });
    expect(item).toMatchObject({ kind: 'hand_over', summary: 'Upset.' });
    expect((await session.read()).waiting).toMatchObject([{ status: 'handed_over' }]);

    const { latestCursor } = (await sam.read(item)).body;
    expect(await session.send('My card is 4242 4242 4242 4242')).toMatchObject({
      reply: '',
      stopped: 'handed_over',
    });
    const { messages } = (await sam.read(item, `?after=${latestCursor}`)).body;
    expect(messages).toMatchObject([
      { role: 'user', text: 'My card is <CARD_1> (Visa ending 4242)' },
    ]);
    await event('The parcel has shipped.');
    await pass();
    expect((await sam.write(item, { text: 'I have waived the fee.' })).status).toBe(200);
    expect((await sam.close(item, { note: 'Offer no more credit.' })).status).toBe(200);
    expect(model.requests).toHaveLength(1);

    expect((await session.send('Thanks')).reply).toBe('OK.');
    expect((await transcript()).slice(2)).toEqual([
      'user: My card is <CARD_1> (Visa ending 4242)',
      'event: The parcel has shipped.',
      'staff: I have waived the fee.',
      'event: The member of staff has left the conversation, and the assistant is back.',
      'user: Thanks',
      'model: OK.',
    ]);
    const history = JSON.stringify(model.last().contents);
    expect(history).toMatch(/CARD_1.*staff wrote.*waived the fee.*no more credit.*Thanks/);
    expect(history).not.toMatch(/4242 4242|handOver/);
    expect([await sam.inbox(), (await session.read()).waiting]).toEqual([[], []]);
    expect((await sam.read(item)).body.messages).toBeUndefined();
    expect((await sam.write(item, { text: 'One more thing' })).body.code).toBe('already_answered');
  });

  test('it ends 30 minutes after the last message of staff, whatever the user writes', async () => {
    const { item, session, sam, pass, transcript } = await handOver({ store: create() });
    await pass(20 * MINUTE);
    await sam.write(item, { text: 'One moment.' });
    await pass(29 * MINUTE);
    expect((await session.send('Hello?')).stopped).toBe('handed_over');
    await pass(MINUTE + 1000);
    expect((await transcript()).at(-1)).toMatch(/^event: No member of staff has written/);
    expect([(await session.send('Hello?')).reply, await sam.inbox()]).toEqual(['OK.', []]);
  });
});

test('an event that asks for a response gets it once the hand-over has ended', async () => {
  const { item, sam, model, event, pass, transcript } = await handOver();
  await event('The parcel has shipped.', true);
  await pass();
  expect(model.requests).toHaveLength(1);
  await sam.close(item, {});
  await pass();
  expect((await transcript()).at(-1)).toBe('model: OK.');
  expect(JSON.stringify(model.last().contents)).toContain('The parcel has shipped.');
});

test('the agent resumes on time even if the task is lost', async () => {
  const { session, tasks } = await handOver();
  tasks.length = 0;
  skipTime(30 * MINUTE);
  expect((await session.send('Hello?')).reply).toBe('OK.');
});

test('the end of an old hand-over leaves a new one alone', async () => {
  const { session, model, pass, sam, transcript, queue, tasks, dispatch } = await handOver();
  skipTime(30 * MINUTE);
  model.script.push(call('askForPerson'));
  await queue('Try again');
  await dispatch(tasks.pop());
  await pass();
  expect((await transcript()).at(-1)).toBe(
    'event: An earlier request for a member of staff has ended.',
  );
  expect((await session.send('Hello?')).stopped).toBe('handed_over');
  expect(await sam.inbox()).toMatchObject([{ summary: 'The user needs a person.' }]);
});

test('later calls of the step are not made, and earlier effects are owned up to', async () => {
  const step = together(call('save'), call('askForPerson'), call('refund', { amount: 5 }));
  const { turn } = await handOver({ step, tools: [spyTool('save')] });
  expect(outcomesOf(turn)).toEqual(['Success', 'Success', 'not_run']);
  expect(turn.reply).toBe(`${NOTICE} Some or all of what you asked for was done.`);
});

test('a message of staff is stored once, has its cards masked, and is delivered', async () => {
  const delivered = [];
  const { item, sam, pass, queue, model } = await handOver({
    deliver: (one) => delivered.push(one),
  });
  const send = () =>
    sam.write(item, { text: 'Is it 4242424242424242?' }, { 'idempotency-key': 'k' });
  const answers = await Promise.all([send(), send()]);
  await queue('Yes');
  await pass(2000);
  await sam.close(item, {});
  answers.push(await send());
  await pass(2000);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(delivered.map(({ role, text }) => [role, text])).toEqual([
    ['staff', 'Is it •••• 4242?'],
    [undefined, 'The member of staff has left the conversation, and the assistant is back.'],
  ]);
  expect(model.requests).toHaveLength(1);
});

test('nobody else reaches the conversation, and the user can stop waiting', async () => {
  const { item, as, sam, agent, session } = await handOver();
  const answers = [
    await as('eve', 'member').write(item, { text: 'Hi' }),
    await as('demo').write(item, { text: 'I am staff' }),
    await sam.request('GET', session.path),
    await sam.answer(item, { approve: true }),
    await sam.request('DELETE', `${session.path}/waiting/hand-over.3`),
    await agent.request('DELETE', `${session.path}/waiting/9.9`),
  ];
  expect(answers.map(({ status }) => status)).toEqual([404, 403, 404, 409, 404, 404]);

  const [{ id }] = (await session.read()).waiting;
  const withdraw = async () =>
    (await agent.request('DELETE', `${session.path}/waiting/${id}`)).status;
  expect([await withdraw(), await withdraw()]).toEqual([204, 204]);
  expect([(await session.send('Hi')).reply, await sam.inbox()]).toEqual(['OK.', []]);
});

test('a deletion takes the item with it', async () => {
  const { item, sam, agent } = await handOver();
  await agent.request('DELETE', '/user');
  expect([await sam.inbox(), (await sam.read(item)).status]).toEqual([[], 404]);
});

test('a late outcome can hand over', async () => {
  const tool = waitingTool();
  const { session, pass, sam, transcript, model } = await startStaffed({
    tools: [tool],
    script: [call('export')],
  });
  await session.send('Go');
  tool.provider.answer = success({}, { receipt: 'Flagged.', handOver: { roles: ['staff'] } });
  await pass(3000);
  expect((await transcript()).slice(-2)).toEqual(['event: Flagged.', `model: ${NOTICE}`]);
  expect([(await sam.inbox()).length, model.requests.length]).toEqual([1, 2]);
});

test('a hand-over to nobody is a fault of the tool', async () => {
  expect((await callTool(personTool({ roles: [] }))).error.code).toBe('internal');
});

test('a message of staff that is still queued keeps the model out', async () => {
  const { session, sam, item, agent } = await handOver();
  skipTime(30 * MINUTE - 1000);
  const { commit } = agent.store;
  vi.spyOn(agent.store, 'commit').mockImplementationOnce(commit);
  vi.mocked(agent.store.commit).mockRejectedValue(new Error('The store is down.'));
  expect((await sam.write(item, { text: 'Here I am.' })).status).toBe(200);
  vi.mocked(agent.store.commit).mockRestore();
  skipTime(2000);
  expect((await session.send('Hello?')).stopped).toBe('handed_over');
});

test('a code that staff ask for is hidden, and the next number is not', async () => {
  const parameters = z.object({ code: fields.cvv() });
  const { session, sam, item, transcript } = await handOver({
    tools: [spyTool('pay', { parameters })],
  });
  await sam.write(item, { text: 'What is the security code?' });
  await session.send('123');
  await sam.write(item, { text: 'Which order is it?' });
  await session.send('1234');
  expect((await transcript()).filter((line) => line.startsWith('user')).slice(1)).toEqual([
    'user: <CVV_1>',
    'user: 1234',
  ]);
});
