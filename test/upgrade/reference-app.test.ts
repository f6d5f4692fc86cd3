// Today's reference app, on the sandbox gateway and on stores that earlier releases of it wrote.
import { describe, expect, test, vi } from 'vitest';
import app from '../../functions/agent.js';
import { sandboxCharges } from '../../functions/payments/gateways/sandbox-gateway.js';
import sandbox from '../../functions/payments/webhooks/sandbox.js';
import { call, serve } from '../support/agent.js';
import { expectDeletion, expectReplays, expectSameViews } from './expectations.js';
import { listFixtures } from './fixture.js';
import { CLOCKS, restore } from './restore.js';

async function restoreApp(name, clock?) {
  const pagesUrl = await serve(sandbox.handler);
  const restored = await restore(name, { clock, tools: app.tools, pagesUrl });
  vi.stubEnv('SUREHAND_WEBHOOK_URL_SANDBOX', pagesUrl).stubEnv('STRIPE_SECRET_KEY', '');
  vi.stubEnv('SUREHAND_WAKEUPS_URL', restored.agent.url);

  async function listPayments() {
    restored.model.script.push(call('listPayments'));
    return (await restored.session.send('My payments')).calls.at(-1).result.result.items;
  }
  return { ...restored, listPayments };
}

/** The gateway's own books, since the app's could miss money that moved twice. */
async function readGateway() {
  const charges = await sandboxCharges.query({ limit: 10 });
  return charges
    .filter(({ data }) => data.outcome.status === 'succeeded')
    .map(({ data }) => ({
      charged: data.amount.minor,
      refunded: data.refunds?.map(({ minor }) => minor) ?? [],
    }));
}

const PAID_ONCE = [{ charged: 10_000, refunded: [] }];

test.each(listFixtures().filter((name) => name.includes('-app-')))(
  '%s reads as it did, replays its turns and is deleted',
  async (name) => {
    const restored = await restoreApp(name);
    const before = await readGateway();
    await expectSameViews(restored);
    await expectReplays(restored);
    await expectDeletion(restored);
    expect(await readGateway()).toEqual(before);
  },
);

test.each(['6b138d2', '95ede77'])(
  'a payment that %s asked about is charged once, to the card in its vault',
  async (release) => {
    const { approve, listPayments } = await restoreApp(`${release}-app-confirmation`);
    expect((await approve()).receipts).toMatchObject([{ status: 'done' }]);
    await approve();
    expect(await readGateway()).toEqual(PAID_ONCE);
    expect(await listPayments()).toMatchObject([{ Status: 'succeeded', Card: 'Visa ending 4242' }]);
  },
);

test('a payment that 6b138d2 left unknown is found to be paid', async () => {
  const { listPayments } = await restoreApp('6b138d2-app-payment-unknown');
  expect(await listPayments()).toMatchObject([{ Status: 'succeeded' }]);
  expect(await readGateway()).toEqual(PAID_ONCE);
});

test('a link of 95ede77 is paid on its page, which wakes the call', async () => {
  const { held, pass, listPayments, expectTold, expectAmended } =
    await restoreApp('95ede77-app-link');
  const body = new URLSearchParams({ card: '4242 4242 4242 4242' });
  expect((await fetch(held.url, { method: 'POST', body })).status).toBe(200);
  await pass(5000);
  await expectTold('done');
  await expectAmended('done');
  expect(await readGateway()).toEqual(PAID_ONCE);
  expect(await listPayments()).toMatchObject([{ Status: 'succeeded' }]);
});

test('a refund that 95ede77 left with staff is approved, and paid once', async () => {
  const { item, sam, settle, listPayments, expectTold, expectAmended } = await restoreApp(
    '95ede77-app-refund-with-staff',
  );
  expect((await sam.answer(item, { approve: true })).status).toBe(200);
  await settle();
  await expectTold('done');
  await expectAmended('done');
  expect(await readGateway()).toEqual([{ charged: 10_000, refunded: [8000] }]);
  expect(await listPayments()).toMatchObject([{ Refunded: '80.00 USD' }]);
});

describe.each(CLOCKS)('moved on by %s', (clock) => {
  test('a link of 95ede77 that is never paid ends as not done', async () => {
    const { fixture, settle, expectTold } = await restoreApp('95ede77-app-link', clock);
    vi.setSystemTime(fixture.at.getTime() + 3_600_000);
    await settle();
    await expectTold('not_done');
    expect(await readGateway()).toEqual([]);
  });

  test('a refund that 95ede77 left unknown is found, and not paid again', async () => {
    const { settle, listPayments, expectTold, expectAmended } = await restoreApp(
      '95ede77-app-refund-unknown',
      clock,
    );
    await settle();
    await expectTold('done');
    await expectAmended('done');
    expect(await readGateway()).toEqual([{ charged: 10_000, refunded: [3000] }]);
    expect(await listPayments()).toMatchObject([{ Refunded: '30.00 USD' }]);
  });
});
