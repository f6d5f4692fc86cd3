// This runs inside every release, so it uses only what the first one had.
import { useTestStore } from 'surehand/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, say } from '../../support/agent.js';
import { hold, skipTime, stopClock, withKey } from '../../support/durability.js';
import { writeFixture } from '../fixture.js';
import { createShop } from '../shop.js';

const START = new Date('2027-01-01T12:00:00Z');

/**
 * Gives `scenario(name, play, options?)` for the agent that `start` makes. `play` returns what a
 * client would hold, and the store is dumped at that moment.
 */
export function recordWith(start) {
  return (name, play, options = {}) =>
    test(name, async () => {
      stopClock();
      vi.setSystemTime(START);
      onTestFinished(() => void vi.unstubAllEnvs());
      const { store, dump, forget } = watchStore(useTestStore());
      useTestStore(store);
      const shop = createShop();
      const stack = await start({ store, shop, options });
      // The support helpers open a session of their own.
      await forget();
      const user = await openChat(stack);
      const held = {
        sessionId: user.session.id,
        ...(await play({ ...stack, ...user, store, shop })),
      };
      const documents = await dump();
      const { sessionId, state, confirmation, waiting, messages, latestCursor } =
        await user.session.read();
      writeFixture(`${process.env.RECORDED_RELEASE}-${name}`, {
        at: new Date(),
        options,
        held: { ...held, latestCursor },
        seen: {
          session: { sessionId, state, confirmation, messages },
          waiting: waiting ?? [],
          inbox: (await stack.sam?.inbox()) ?? [],
          audit: (await stack.sam?.audit())?.records ?? [],
        },
        requests: user.requests,
        effects: shop.effects,
        tasks: (stack.tasks ?? []).map(({ at, body }) => ({ at: new Date(at), body: atob(body) })),
        documents,
      });
    });
}

/** Notes each document that is written, so that no collection can be left out of a dump. */
function watchStore(inner) {
  const refs = new Map();
  const store = {
    getMany: (asked) => inner.getMany(asked),
    query: (collection, query) => inner.query(collection, query),
    commit(writes) {
      for (const { collection, id } of writes) refs.set(`${collection}/${id}`, { collection, id });
      return inner.commit(writes);
    },
  };
  async function dump() {
    const written = [...refs.keys()].sort().map((path) => refs.get(path));
    const found = await inner.getMany(written);
    return written.flatMap((ref, index) =>
      found[index] ? { ...ref, data: found[index].data } : [],
    );
  }
  async function forget() {
    const written = [...refs.values()];
    refs.clear();
    if (written.length > 0)
      await inner.commit(written.map((ref) => ({ ...ref, operation: 'delete' })));
  }
  return { store, dump, forget };
}

async function openChat({ agent, tasks }) {
  const opening = { key: 'chat', replyTo: tasks && '+12025550101' };
  const session = agent.session((await agent.request('POST', '/sessions', opening)).body.sessionId);
  const requests = [];

  async function post(route, body, script, headers = {}) {
    skipTime(1000);
    agent.model.script.push(...script);
    const key = withKey(`request-${requests.length}`);
    const request = { path: `${session.path}/${route}`, body, headers: { ...key, ...headers } };
    requests.push(request);
    const answer = await agent.request('POST', request.path, body, request.headers);
    expect(answer.status).toBeLessThan(300);
    const { reply, receipts, displays, confirmation } = answer.body;
    if (answer.status === 200) request.turn = { reply, receipts, displays, confirmation };
    return answer.body;
  }

  const answer =
    (approve) =>
    (turn, ...script) =>
      post(`confirmations/${turn.confirmation.id}`, { approve }, script);
  return {
    session,
    requests,
    send: (text, ...script) => post('messages', { text }, script),
    queue: (text, ...script) => post('messages', { text }, script, { prefer: 'respond-async' }),
    event: (text) => post('events', { text, respond: true }, []),
    approve: answer(true),
    decline: answer(false),
  };
}

/** Starts `work`, and returns when it has reached the answer that never comes. */
export async function dieIn(work) {
  const end = hold();
  // It fails when the servers close, after the dump.
  work(end.answer).catch(() => {});
  await end.reached;
}

// The scenarios that more than one release plays.

export async function cutPrerequisite({ send, shop }) {
  shop.orderNote = 'Fragile. '.repeat(2500);
  const getOrder = call('getOrder', { orderId: 'A-17', city: 'Oslo' });
  const { calls } = await send('Find order A-17, in Oslo', getOrder, say('Found.'));
  expect(calls[0].result.result.truncated).toBe(true);
}

export async function manyPages({ agent, session }) {
  for (let count = 1; count <= 50; count++) await agent.open(`other-${count}`);
  for (let count = 1; count <= 51; count++) {
    skipTime(1000);
    await session.send(`Message ${count}`);
  }
  const { sessions, nextCursor } = (await agent.request('GET', '/sessions')).body;
  return {
    messagesCursor: (await session.read()).nextCursor,
    sessionsCursor: nextCursor,
    listedSessions: sessions.map(({ sessionId }) => sessionId),
  };
}

export const authorize = () => call('processAuthorization', { billingId: 'B-1001' });

export function askToPay({ send }, paymentMethodId) {
  const pay = call('processPayment', { amount: 100, paymentMethodId });
  return send(`Pay $100 on B-1001 with ${paymentMethodId}`, authorize(), pay);
}

export async function askToPayByCard({ send }) {
  const card = { creditCardNumber: '<CARD_1>', expiryDate: '12/34', cvv: '<CVV_1>' };
  const { confirmation } = await send(
    'Pay $100 on B-1001 with the card 4242 4242 4242 4242, expiry 12/34, CVV 123',
    authorize(),
    call('processPayment', { amount: 100, ...card }),
  );
  return { confirmationId: confirmation.id };
}
