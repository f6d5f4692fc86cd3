import { beforeEach, describe, expect, test } from 'vitest';
import { commit } from 'surehand/store';
import { callTool } from 'surehand/testing';
import { accounts, newAccount } from '../../functions/payments/ledger.js';
import listBalances from '../../functions/payments/list-balances.js';
import { testStores } from '../support/stores.js';
import { wait } from './links.js';
import { setUpRefunds } from './refunds.js';

const list = async (userId = 'demo') =>
  (await callTool(listBalances, {}, { userId })).result?.items;
const balance = async () => (await list())[0].Balance;
let app;

describe.each(testStores)('balances on the $name store', ({ create }) => {
  beforeEach(async () => void (app = await setUpRefunds('sandbox', create())));

  test('a member sees their own accounts alone', async () => {
    expect(await list()).toEqual([
      { IdKey: expect.any(String), BillingId: 'B-1001', Balance: '120.00 USD owed' },
      {
        IdKey: expect.any(String),
        BillingId: 'B-3003',
        Balance: '0.00 USD owed',
        Status: 'closed',
      },
    ]);
    expect(await list('other')).toMatchObject([{ BillingId: 'B-2002' }]);
    expect(await list('stranger')).toBeUndefined();
  });

  test('a payment lowers it and a refund raises it, once each', async () => {
    const refund = await app.ask(await app.pay(150), 40);
    expect(await balance()).toBe('30.00 USD in credit');
    await refund.run();
    expect(await balance()).toBe('10.00 USD owed');
  });

  test('refunds of two payments at once both count', async () => {
    const first = await app.pay(30);
    wait(1);
    const second = await app.pay(40);
    await Promise.all([app.refund(first, 5), app.refund(second, 7)]);
    expect(await balance()).toBe('62.00 USD owed');
  });

  test('only what has been paid counts', async () => {
    await app.pay(30, 'pm_card_visa_chargeDeclined');
    await (await app.link(10)).cancel();
    const link = await app.link(20);
    expect((await list())[0]).toMatchObject({
      Balance: '120.00 USD owed',
      Notice: expect.stringContaining('not counted yet'),
    });
    await app.visit(link);
    await link.recover();
    expect(await balance()).toBe('100.00 USD owed');
  });

  test('an account without a balance is paid and refunded, and none is made up', async () => {
    await commit([accounts.set('B-1001', { ...newAccount('demo'), balance: undefined })]);
    expect((await app.refund(await app.pay(30), 10)).status).toBe('Success');
    expect(await balance()).toBe('not known');
  });
});
