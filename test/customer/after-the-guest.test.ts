import { afterEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { createClient } from '../../shared/client/index.js';
import { fields, pending, success } from '../../shared/index.js';
import { call, connect, say, spyTool, startAgent } from '../support/agent.js';
import { png, useFilesFolder } from '../support/files.js';
import { start } from './start-guest.js';

afterEach(() => void vi.useRealTimers());

const skip = (minutes) =>
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * 60_000 });

function later(name, outcome, more = {}) {
  const state = { done: false, ticket: '' };
  const tool = spyTool(name, {
    guests: true,
    run: (_, { ticket }) => ((state.ticket = ticket), pending({ receipt: 'Begun.' })),
    recover: () => (state.done ? outcome : pending()),
    ...more,
  });
  async function finish(agent, on) {
    state.done = true;
    await createClient({ url: agent.url }).wake(state.ticket);
    await vi.waitFor(
      async () => expect(await on.read()).toMatchObject({ waiting: [], busy: false }),
      9000,
    );
  }
  return { tool, finish };
}

const link = () =>
  later('link', success({}, { identify: { userId: 'ada' }, receipt: 'Signed in.' }));

test('a proof that comes after the guest has left opens nothing', async () => {
  const { tool, finish } = link();
  const { agent, session, orders, play } = await start({ tools: [tool] });
  await play([call('link'), say('See your email.')]);
  skip(50);
  await finish(agent, agent.as('ada').session(session.id));
  agent.model.script.push(call('orders'), say('Here.'));
  const { status } = await session.post('Show my orders');
  expect([status, orders.runs.map((r) => r.context.userId)]).toEqual([404, []]);
});

test.each([false, true])(
  'a receipt waits for the next reply, with a claim between: %s',
  async (claims) => {
    const { tool, finish } = later('book', success({}, { receipt: 'Booked.' }));
    const { agent, session, play, claim } = await start({ tools: [tool] });
    await play([call('book'), say('Wait.')]);
    skip(1);
    await finish(agent, session);
    if (claims) await claim('ada');
    const turn = await (claims ? agent.as('ada').session(session.id) : session).send('Hi');
    expect(turn.receipts.map((r) => r.text)).toEqual(['Booked.']);
  },
);

test("after a lapse, the guest is not sent the user's events", async () => {
  const deliver = vi.fn();
  const { agent, guest, session, proveAs } = await start({ deliver });
  await guest.request('POST', '/sessions', { key: 'chat', replyTo: 'the-guest' });
  await proveAs('ada');
  skip(600);
  expect((await guest.request('GET', session.path)).status).toBe(404);
  agent.model.script.push(say('Your sofa goes to 5 Main Street.'));
  await agent
    .as('ada')
    .request('POST', `${session.path}/events`, { text: 'Shipped.', respond: true });
  await vi.waitFor(() => expect(deliver).toHaveBeenCalled(), 5000);
  expect(deliver.mock.calls.map(([d]) => [d.replyTo, d.text])).toEqual([
    [undefined, 'Your sofa goes to 5 Main Street.'],
  ]);
});

test('the export has what the user did as a guest', async () => {
  const book = spyTool('book', { guests: true, run: () => success({}, { receipt: 'Booked.' }) });
  const { agent, play, proveAs } = await start({ tools: [book], audit: { roles: ['auditor'] } });
  await play([call('book'), say('OK')]);
  await proveAs('ada');
  const { audit } = (await agent.as('ada').request('GET', '/user/export')).body;
  expect(audit.map((r) => r.tool).sort()).toEqual(['book', 'prove']);
});

test("what a guest was asked cannot be approved past the user's budget", async () => {
  const { tool, finish } = link();
  const voucher = spyTool('voucher', {
    guests: true,
    confirm: () => 'Take it?',
    budget: { amount: () => 6, most: 10, hours: 24 },
  });
  const { agent, session, play } = await start({
    tools: [tool, voucher],
    audit: { roles: ['auditor'] },
  });
  const own = await agent.as('ada').open();
  await own.approve(await play([call('voucher')], own));
  await play([call('link'), say('See your email.')]);
  const asked = await play([call('voucher')]);
  skip(1);
  await finish(agent, session);
  expect((await session.answer(asked.confirmation, true)).status).toBe(404);
  expect(voucher.runs.map((r) => [r.context.userId, r.context.guest])).toEqual([['ada', false]]);
});

test('a late outcome is told to the user who has claimed the session', async () => {
  const { tool, finish } = later('book', success({}, { receipt: 'Booked.' }));
  const turns = [];
  const { agent, model, session, play, claim } = await start({
    tools: [tool],
    onTurn: (t) => void turns.push(t.identity.userId),
  });
  await play([call('book'), say('Wait.')]);
  await claim('ada');
  skip(1);
  await finish(agent, agent.as('ada').session(session.id));
  expect(turns.at(-1)).toBe('ada');
  expect(
    JSON.stringify(model.last())
      .match(/Guest: (yes|no)/g)
      .at(-1),
  ).toBe('Guest: no');
});

test('staff cannot answer what they asked for as a guest', async () => {
  const help = spyTool('help', {
    guests: true,
    run: () => success({}, { handOver: { roles: ['staff'] } }),
  });
  const { agent, play, claim } = await start({ tools: [help] });
  await play([call('help'), say('Wait.')]);
  await claim('sam');
  const sam = connect(agent.url, { 'x-user-id': 'sam', 'x-user-roles': 'staff' });
  const [item] = (await sam.request('GET', '/inbox')).body.items;
  const answer = await sam.request('POST', `/inbox/${item.id}/messages`, { text: 'Agreed.' });
  expect(answer.body.code).toBe('own_request');
});

test('a value that the guest gave is still known', async () => {
  const stock = spyTool('stock', { guests: true, readOnly: true, remember: { note: 'user' } });
  const { play, proveAs } = await start({ tools: [stock] });
  await play([call('stock', { note: 'oak' }), say('Yes.')]);
  await proveAs('ada');
  await play([call('stock'), say('Yes.')]);
  expect(stock.runs.map((r) => r.args.note)).toEqual(['oak', 'oak']);
});

test('a tool is not given a file that was uploaded and never sent', async () => {
  useFilesFolder();
  const report = spyTool('report', {
    parameters: z.object({ photo: fields.file() }),
    run: ({ photo }) => success({ n: photo.name }),
  });
  const agent = await startAgent({ files: true, tools: [report] });
  const session = await createClient({ url: agent.url, userId: 'ada' }).createSession();
  await session.upload(new Blob([png(1)], { type: 'image/png' }), { name: 'passport.png' });
  const id = await session.upload(new Blob([png(2)], { type: 'image/png' }), { name: 'chair.png' });
  agent.model.script.push(call('report', { photo: '<FILE_1>' }), say('OK'));
  await session.send('Broken', { files: [id] });
  expect(report.runs.map((r) => r.args.photo.name)).toEqual([]);
});
