import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { backendAuth, defineAgent } from '../../shared/agent/index.js';
import { failure, pending, success } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import {
  call,
  connect,
  gate,
  lastResponses,
  say,
  spyTool,
  startAgent,
  together,
} from '../support/agent.js';
import { start } from './start-guest.js';

afterEach(() => void vi.useRealTimers());

const skip = (minutes) =>
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + minutes * 60_000 });
const declared = (body) => body.tools?.[0].functionDeclarations.map(({ name }) => name) ?? [];
const codeOf = ({ status, body }) => `${status} ${body.code}`;

describe('a guest', () => {
  test('is let in only by an agent that has guests', async () => {
    const { guest } = await start();
    const closed = await startAgent();
    expect(codeOf(await closed.request('POST', '/guests'))).toBe('404 guests_not_allowed');
    const visitor = connect(closed.url, { authorization: `Bearer ${guest.token}` });
    expect((await visitor.request('POST', '/sessions')).status).toBe(401);
    const hooked = await startAgent({ authenticate: () => ({ userId: 'a', guest: true }) });
    expect((await hooked.request('POST', '/sessions')).status).toBe(401);
  });

  test('needs their own token, whole', async () => {
    const { agent, guest, newGuest, session } = await start();
    const other = await newGuest();
    expect((await other.request('GET', session.path)).status).toBe(404);
    const [, id] = guest.token.split('.');
    for (const token of [
      `guest.${id}`,
      `guest.${id}.${other.token.split('.')[2]}`,
      `${guest.token}.x`,
    ]) {
      const headers = { authorization: `Bearer ${token}`, 'x-user-id': 'ada' };
      expect((await connect(agent.url, headers).request('GET', session.path)).status).toBe(401);
    }
  });

  test('sees and calls only the tools for guests', async () => {
    const { model, orders, play } = await start();
    await play([call('orders'), say('No.')]);
    expect(declared(model.last())).toEqual(['prove']);
    expect(JSON.stringify(model.last())).toContain('Guest: yes');
    expect(lastResponses(model.last())[0].response.error.code).toBe('unknown_tool');
    expect((await callTool(orders, {}, { guest: true })).error.code).toBe('forbidden');
    expect(orders.runs).toEqual([]);
    expect(() => spyTool('both', { guests: true, roles: ['a'] })).toThrow('both guests and roles');
  });

  test('leaves no remembered values that would outlast the session', async () => {
    const stock = spyTool('stock', { guests: true, readOnly: true, remember: { note: 'user' } });
    const { agent, play } = await start({ tools: [stock] });
    await play([call('stock', { note: 'oak' }), call('stock'), say('Yes.')]);
    expect(stock.runs[1]).toMatchObject({
      args: { note: 'oak' },
      context: { guest: true, roles: [] },
    });
    expect(await agent.store.query('surehandUsers', { limit: 1 })).toEqual([]);
  });

  test('shares each budget with all other guests, and not with users', async () => {
    const budget = { amount: () => 6, most: 10, hours: 24 };
    const voucher = spyTool('voucher', { guests: true, budget });
    const { agent, newGuest, play } = await start({ tools: [voucher] });
    await play([call('voucher'), say('Done.')]);
    await play([call('voucher'), say('No.')], await (await newGuest()).open());
    expect(lastResponses(agent.model.last())[0].response.error.code).toBe('over_budget');
    await play([call('voucher'), say('Done.')], await agent.open());
    expect(voucher.runs.map(({ context }) => context.guest)).toEqual([true, false]);
  });

  test('shares one allowance of tokens, which is free again after a day', async () => {
    const { agent, newGuest, session } = await start({ guests: { tokensPerDay: 1 } });
    await session.send('Hello');
    for (let count = 0; count < 10; count++) {
      const next = await (await newGuest()).open();
      expect(codeOf(await next.post('Hello'))).toBe('429 token_limit_reached');
    }
    expect((await (await agent.open()).post('Hello')).status).toBe(200);
    skip(24 * 60 + 1);
    expect((await session.post('Hello')).status).toBe(200);
  });

  test('is answered when many write at once', async () => {
    const { newGuest } = await start({ guests: { requestsPerMinute: 500 } });
    const sessions = await Promise.all(
      Array.from({ length: 60 }, async () => (await newGuest()).open()),
    );
    const answers = await Promise.all(sessions.map((one) => one.post('Hello')));
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
  });

  test('is limited by address, whatever the token', async () => {
    const { agent, newGuest, session } = await start({ guests: { requestsPerMinute: 3 } });
    const other = await newGuest();
    expect(codeOf(await other.request('POST', '/sessions'))).toBe('429 rate_limited');
    expect(codeOf(await agent.request('POST', '/guests'))).toBe('429 rate_limited');
    expect((await session.read()).messages).toEqual([]);
    expect((await agent.request('POST', '/sessions')).status).toBe(201);
  });
});

describe('identify', () => {
  test("goes on as the user within the turn, with the user's remembered values", async () => {
    const context = ({ userId }) => `It is ${userId}`;
    const { agent, model, orders, play } = await start({ context });
    await play([call('orders', { note: 'Main Street' }), say('OK.')], await agent.as('ada').open());
    await play([call('prove', { note: 'ada' }), call('orders'), say('Here.')]);
    expect(declared(model.last())).toEqual(['prove', 'orders']);
    expect(JSON.stringify(model.last().contents)).not.toContain('identify');
    expect(orders.runs[1]).toMatchObject({
      args: { note: 'Main Street' },
      context: { userId: 'ada', guest: false, roles: ['customer', 'staff'] },
    });
    await play([say('Still here.')]);
    expect(JSON.stringify(model.last().contents.at(-1))).toContain('Guest: no');
    expect(JSON.stringify(model.last().contents)).toContain('It is ada');
  });

  test("opens nothing of the user's but that session", async () => {
    const { agent, guest, session, orders, play, proveAs } = await start({
      audit: { roles: ['staff'] },
    });
    const own = await agent.as('ada').open();
    await play([call('orders', { note: 'Main Street' }), say('OK.')], own);
    await proveAs('ada');
    expect((await guest.request('GET', own.path)).status).toBe(404);
    expect((await guest.request('DELETE', own.path)).status).toBe(404);
    const { sessions } = (await guest.request('GET', '/sessions')).body;
    expect(sessions.map(({ sessionId }) => sessionId)).toEqual([session.id]);
    expect((await session.read()).state.user).toEqual({});
    for (const route of ['GET /user/export', 'DELETE /user', 'GET /inbox', 'GET /audit'])
      expect(codeOf(await guest.request(...route.split(' ')))).toBe('403 not_for_guests');
    await play([call('orders'), say('No.')], await guest.open());
    expect(orders.runs).toHaveLength(1);
  });

  test('happens once, and never to a user who has signed in', async () => {
    const { agent, model, orders, play, proveAs } = await start();
    await proveAs('ada');
    await proveAs('bob');
    expect(JSON.stringify(lastResponses(model.last()))).toContain('another account');
    await play([call('orders'), say('Here.')]);
    await play(
      [call('prove', { note: 'ada' }), call('orders'), say('OK.')],
      await agent.as('cy').open(),
    );
    expect(orders.runs.map(({ context }) => context.userId)).toEqual(['ada', 'cy']);
  });

  test('lapses after 30 minutes without a message, and reading does not keep it alive', async () => {
    const { agent, guest, session, proveAs, claim } = await start();
    await proveAs('ada');
    skip(29);
    await session.send('Still here.');
    skip(29);
    await session.read();
    skip(2);
    expect((await guest.request('GET', session.path)).status).toBe(404);
    expect((await guest.request('DELETE', session.path)).status).toBe(404);
    expect((await session.post('Back.')).status).toBe(404);
    expect((await guest.request('GET', '/sessions')).body.sessions).toEqual([]);
    const next = await guest.open('chat');
    expect((await next.read()).messages).toEqual([]);
    expect((await guest.open('chat')).id).toBe(next.id);
    expect((await claim('ada')).status).toBe(200);
    expect((await agent.as('ada').session(session.id).read()).messages).toHaveLength(4);
  });

  test("puts the session in the user's export and deletion", async () => {
    const { agent, guest, session, proveAs } = await start();
    await proveAs('ada');
    const { sessions } = (await agent.as('ada').request('GET', '/user/export')).body;
    expect(sessions).toMatchObject([{ sessionId: session.id, messages: [{ text: 'Go on.' }, {}] }]);
    await agent.as('ada').request('DELETE', '/user');
    expect((await guest.request('GET', session.path)).status).toBe(404);
    expect(await agent.store.query('surehandEntries', { limit: 1 })).toEqual([]);
  });

  test('counts when a call ends after its turn, as with a link by email', async () => {
    const link = spyTool('link', {
      guests: true,
      run: () => pending({ lookAt: new Date() }),
      recover: () => success({}, { identify: { userId: 'ada' }, receipt: 'You are signed in.' }),
    });
    const { session, orders, play } = await start({ tools: [link] });
    await play([call('link'), say('See your email.')]);
    await vi.waitFor(
      async () => expect(await session.read()).toMatchObject({ waiting: [], busy: false }),
      8000,
    );
    await play([call('orders'), say('Here.')]);
    expect(orders.runs[0].context.userId).toBe('ada');
  });

  test('is taken only from a success, with a userId', async () => {
    const wrong = spyTool('wrong', {
      guests: true,
      run: () => ({ ...failure('no', 'No.'), identify: { userId: 'ada' } }),
    });
    const blank = spyTool('blank', {
      guests: true,
      readOnly: true,
      run: () => success({}, { identify: { userId: '' } }),
    });
    const { model, play } = await start({ tools: [wrong, blank] });
    await play([together(call('blank'), call('wrong')), say('No.')]);
    expect(declared(model.last())).not.toContain('orders');
  });
});

describe('a claim', () => {
  test('gives the session to the user, takes it from the token, and can be sent again', async () => {
    const { agent, guest, session, orders, play, claim } = await start();
    await session.send('Hello');
    expect([(await claim('ada')).status, (await claim('ada')).status]).toEqual([200, 200]);
    expect((await guest.request('GET', session.path)).status).toBe(404);
    expect((await claim('bob')).status).toBe(404);
    const mine = agent.as('ada').session(session.id);
    await play([call('orders'), say('Here.')], mine);
    expect(orders.runs[0].context.userId).toBe('ada');
    expect((await mine.read()).messages.map(({ text }) => text)).toEqual([
      'Hello',
      'OK.',
      'Go on.',
      'Here.',
    ]);
    expect((await agent.as('ada').request('GET', '/sessions')).body.sessions).toHaveLength(1);
  });

  test("needs that guest's token, a user who has signed in, and the user who was identified", async () => {
    const { guest, newGuest, session, proveAs, claim } = await start();
    const other = await newGuest();
    expect((await claim('ada', other.token)).status).toBe(404);
    expect(codeOf(await claim('ada', 'nonsense'))).toBe('403 invalid_guest_token');
    const asGuest = await other.request('POST', `${session.path}/claim`, {
      guestToken: guest.token,
    });
    expect(codeOf(asGuest)).toBe('403 not_for_guests');
    await proveAs('ada');
    expect((await claim('bob')).status).toBe(404);
    expect((await claim('ada')).status).toBe(200);
  });

  test('keeps a long number that the guest gave', async () => {
    const { agent, model, session, orders, play, claim } = await start();
    await session.send('My order number is 5105105105105100');
    const [sealed] = /<NUMBER_ENDING_5100_\w+>/.exec(JSON.stringify(model.last()));
    expect(JSON.stringify(model.last())).toContain('stands for a long number');
    await claim('ada');
    await play([call('orders', { note: sealed }), say('OK.')], agent.as('ada').session(session.id));
    await play([call('orders'), say('OK.')], await agent.as('ada').open());
    expect(orders.runs.map(({ args }) => args.note)).toEqual(Array(2).fill('5105105105105100'));
    expect(JSON.stringify(await agent.store.query('surehandUsers', { limit: 1 }))).not.toContain(
      '51051051',
    );
  });

  test('ends an open confirmation, and clears replyTo', async () => {
    const deliver = vi.fn();
    const book = spyTool('book', { guests: true, confirm: () => 'Book it?' });
    const { agent, guest, session, play, claim } = await start({ tools: [book], deliver });
    await guest.request('POST', '/sessions', { key: 'chat', replyTo: 'the-guest' });
    const { confirmation } = await play([call('book')]);
    await claim('ada');
    const mine = agent.as('ada').session(session.id);
    expect(codeOf(await mine.answer(confirmation, true))).toBe('404 confirmation_not_found');
    expect((await mine.read()).messages.at(-1).receipts).toMatchObject([{ status: 'not_done' }]);
    await agent
      .as('ada')
      .request('POST', `${session.path}/events`, { text: 'Shipped.', respond: true });
    await vi.waitFor(() => expect(deliver).toHaveBeenCalled());
    expect(deliver.mock.calls.map(([{ replyTo }]) => replyTo)).toEqual([undefined]);
    expect(book.runs).toEqual([]);
  });

  test('waits for a running turn', async () => {
    const { model, session, claim } = await start();
    const [reached, answered] = [gate(), gate()];
    model.script.push(() => (reached.open(), answered.opened.then(() => say('Done.'))));
    const turn = session.send('Hello');
    await reached.opened;
    expect(codeOf(await claim('ada'))).toBe('409 session_busy');
    answered.open();
    await turn;
    expect((await claim('ada')).status).toBe(200);
  });

  test('is implied when the identified user writes, so that the guest cannot read on', async () => {
    const { agent, guest, session, proveAs } = await start();
    await proveAs('ada');
    await agent.as('ada').session(session.id).send('From my other device.');
    expect((await guest.request('GET', session.path)).status).toBe(404);
  });
});

describe('a guest of authenticate, who keeps their id when they sign up', () => {
  const authenticate = (request) => {
    const [, userId] = /^Bearer anonymous-(.+)/.exec(request.headers.authorization ?? '') ?? [];
    return userId ? { userId, guest: true, roles: ['staff'] } : backendAuth()(request);
  };

  test("has no roles, and their old token opens none of the account's sessions", async () => {
    const whoAmI = spyTool('whoAmI', { guests: true, parameters: z.object({}) });
    const { agent, play } = await start({ authenticate, tools: [whoAmI] });
    const visitor = connect(agent.url, { authorization: 'Bearer anonymous-u1' });
    await play([call('whoAmI'), say('OK.')], await visitor.open());
    expect(whoAmI.runs[0].context).toMatchObject({ userId: 'u1', guest: true, roles: [] });
    const own = await agent.as('u1').open();
    expect((await visitor.request('GET', own.path)).status).toBe(404);
    expect((await agent.as('u1').request('GET', '/sessions')).body.sessions).toHaveLength(2);
  });

  test('cannot delete a session that another has claimed', async () => {
    const { agent } = await start({ authenticate });
    const session = await connect(agent.url, { authorization: 'Bearer anonymous-u1' }).open();
    await session.send('Hello');
    await agent.as('ada').request('POST', `${session.path}/claim`, { guestToken: 'anonymous-u1' });
    expect((await agent.as('u1').request('DELETE', '/user')).status).toBe(204);
    expect((await agent.as('ada').session(session.id).read()).messages).toHaveLength(2);
  });
});

test('a wrong limit is named', () => {
  expect(() => defineAgent({ tools: [], guests: { tokens: 1 } })).toThrow('no limit "tokens"');
  expect(() => defineAgent({ tools: [], files: { perMessage: 0 } })).toThrow('files.perMessage');
});
