import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { findLocalStore } from '../../shared/store/local-store.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { testStores } from '../support/stores.js';
import { setUpRefunds } from './refunds.js';

const setups = [
  ...testStores.map(({ name, create }) => ({ gateway: 'sandbox', name, create })),
  { ...testStores[0], gateway: 'stripe' },
];
const endings = (answers) => answers.map(({ status, error }) => error?.code ?? status).sort();

/** Holds commits back until `count` have come, so that all were planned on the same ledger. */
function collide(count) {
  const store = findLocalStore();
  const commit = store.commit.bind(store);
  const held = [];
  const spy = vi.spyOn(store, 'commit').mockImplementation(async (writes) => {
    await new Promise((resolve) => {
      if (held.push(resolve) < count) return;
      spy.mockRestore();
      held.forEach((release) => release());
    });
    return commit(writes);
  });
  return held;
}

describe.each(setups)('refunds, with $gateway on the $name store', ({ gateway, create }) => {
  let app;
  beforeEach(async () => void (app = await setUpRefunds(gateway, create())));

  test('a refund is approved, made once and shown', async () => {
    const key = await app.pay();
    const asked = await app.ask(key, 20);
    expect(asked.summary).toMatch(
      /^Refund 20\.00 USD of the 100\.00 USD paid with Visa ending 4242 for account B-1001 on /,
    );
    expect(await app.refunded()).toEqual([]);
    expect((await asked.run()).receipt).toMatch(
      /^Refunded 20\.00 USD to Visa ending 4242 for account B-1001\./,
    );
    expect(await app.refunded()).toEqual([2000]);
    expect(await app.show(key)).toMatchObject({ Amount: '100.00 USD', Refunded: '20.00 USD' });
    expect((await app.newest()).Refunded).toBe('20.00 USD');
  });

  test('a payment by link is refunded, but not before it is paid', async () => {
    const link = await app.link(40);
    const { IdKey } = await app.newest();
    expect((await app.ask(IdKey, 40)).error.code).toBe('not_refundable');
    await app.visit(link);
    expect((await app.refund(IdKey, 40)).receipt).toContain('to the card that paid by link');
    expect(await app.refunded()).toEqual([4000]);
  });

  test("a declined payment, another user's and an amount of nothing are refused", async () => {
    const declined = await app.pay(30, 'pm_card_visa_chargeDeclined');
    expect((await app.ask(declined, 5)).error.code).toBe('not_refundable');
    vi.setSystemTime(Date.now() + 1000);
    const key = await app.pay();
    expect((await app.ask(key, 5, 'other')).error.code).toBe('not_found');
    for (const amount of [0, -5, '5 EUR'])
      expect((await app.ask(key, amount)).error.issues).toMatchObject([{ path: 'amount' }]);
  });

  test('staff must approve once the total is above 50 USD', async () => {
    const key = await app.pay();
    expect((await app.ask(key, 50.01)).terms.approvers).toEqual(['staff']);
    for (const amount of [30, 20])
      expect((await (await app.ask(key, amount)).run()).status).toBe('Success');
    const cent = await app.ask(key, 0.01);
    expect((await cent.run()).status).toBe('Error');
    expect(await app.refunded()).toEqual([3000, 2000]);
    expect((await cent.run('sam')).status).toBe('Success');
  });

  test('no more than was paid is refunded', async () => {
    const key = await app.pay(40);
    await app.refund(key, 25);
    expect((await app.ask(key, 15.01)).error.message).toContain('Only 15.00 USD');
    const rest = await app.ask(key, 15);
    expect((await rest.run()).status).toBe('Success');
    expect((await app.ask(key, 0.01)).error.code).toBe('refund_too_large');
    expect(await app.refunded()).toEqual([2500, 1500]);
  });

  test("one refund does not void another's approval", async () => {
    const key = await app.pay();
    const large = await app.ask(key, 80);
    await app.refund(key, 10);
    expect((await large.run('sam')).status).toBe('Success');
  });

  test.each([
    [30, [], 'needs_staff', [3000]],
    [80, ['sam'], 'refund_too_large', [8000]],
    [20, [], 'Success', [2000, 2000]],
  ])('of two refunds of %d at once, approved by %j, the second gives %s', async (...row) => {
    const [amount, staff, second, refunded] = row;
    const key = await app.pay();
    const both = [await app.ask(key, amount), await app.ask(key, amount)];
    const held = collide(2);
    const answers = await Promise.all(both.map(({ run }) => run(...staff)));
    expect(held).toHaveLength(2);
    expect(endings(answers)).toEqual(['Success', second]);
    expect(await app.refunded()).toEqual(refunded);
  });
});

test("the sandbox's card that times out does so for a refund too, which is then found", async () => {
  const app = await setUpRefunds('sandbox');
  const asked = await app.ask(await app.pay(30, 'pm_card_timeoutAfterCharge'), 30);
  expect((await asked.run()).receipt).toMatch(/^Refunded .* no money moved\.$/);
  expect(await app.refunded()).toEqual([3000]);
});

test('a payment that was stored before there were refunds opens, and is refunded', async () => {
  const stored = JSON.parse(
    readFileSync('test/functions/fixtures/payment-format-1.json', 'utf8'),
    (name, value) => (['createdAt', 'reconcileAfter'].includes(name) ? new Date(value) : value),
  );
  const store = createEmbeddedStore(':memory:');
  await store.commit(stored.map((document) => ({ ...document, operation: 'create' })));
  const app = await setUpRefunds('sandbox', store);
  const { IdKey, ...shown } = await app.newest();
  expect(shown).not.toHaveProperty('Refunded');
  expect((await app.refund(IdKey, 100)).status).toBe('Success');
  expect((await app.show(IdKey)).Refunded).toBe('100.00 USD');
});
