import { beforeEach, describe, expect, test, vi } from 'vitest';
import { charge } from '../../functions/payments/charge.js';
import { testStores } from '../support/stores.js';
import { setUpLinks, wait } from './links.js';

const CHALLENGED = 'pm_card_authenticationRequired';
const setups = [
  ...testStores.map(({ name, create }) => ({ gateway: 'sandbox', name, create })),
  { ...testStores[0], gateway: 'stripe' },
];
let app;

describe.each(setups)(
  'waiting for a payer, with $gateway on the $name store',
  ({ gateway, create }) => {
    beforeEach(async () => void (app = await setUpLinks(gateway, create())));

    test('a link waits, and is paid once', async () => {
      const link = await app.link();
      expect(link).toMatchObject({
        status: 'Pending',
        display: { type: 'link', label: 'Pay 49.99 USD' },
        receipt: expect.stringContaining('49.99 USD for account B-1001 is ready'),
      });
      wait(59);
      expect((await link.again()).display).toEqual(link.display);
      expect((await link.recover()).display).toEqual(link.display);
      await Promise.all([app.visit(link), app.visit(link)]);
      expect((await link.recover()).receipt).toMatch(
        /^Paid 49\.99 USD by link for account B-1001\./,
      );
      expect(await app.charged()).toEqual([4999]);
    });

    test('a link that has expired cannot be paid', async () => {
      const link = await app.link();
      wait(60);
      expect(await link.recover()).toMatchObject({
        status: 'Error',
        receipt: expect.stringContaining('has expired'),
      });
      wait(-30);
      await app.visit(link);
      expect(await app.charged()).toEqual([]);
    });

    test('a link that is cancelled cannot be paid, and frees the account', async () => {
      const link = await app.link();
      expect(await link.cancel()).toMatchObject({
        status: 'Error',
        receipt: expect.stringContaining(
          'B-1001 was cancelled at your request. Nothing was charged.',
        ),
      });
      await app.visit(link);
      await app.visit(await app.link(30));
      expect(await app.charged()).toEqual([3000]);
    });

    test.each([
      ['Paid 49.99 USD', (link) => app.visit(link)],
      ['has expired', () => wait(60)],
      ['replaced', () => app.link(30)],
    ])('a cancellation that comes too late says "%s"', async (words, end) => {
      const link = await app.link();
      await end(link);
      expect((await link.cancel()).receipt).toContain(words);
    });

    test('cancelling a challenge that has failed does not hide the decline', async () => {
      const asked = await app.ask(CHALLENGED);
      await app.visit(await asked.again(), false);
      expect((await asked.cancel()).error.code).toBe('card_declined');
    });

    test('a link that was paid in time is paid, however late that is noticed', async () => {
      const link = await app.link();
      await app.visit(link);
      wait(600);
      await app.authorize();
      expect((await app.link()).error.code).toBe('already_paid');
      expect((await link.recover()).status).toBe('Success');
    });

    test('a card payment closes the link, but only once it is approved', async () => {
      const link = await app.link();
      const asked = await app.ask();
      expect(asked.summary).toMatch(/^Charge 20\.00 USD to Visa ending 4242 for account B-1001\?/);
      expect((await link.recover()).status).toBe('Pending');
      expect((await asked.again()).status).toBe('Success');
      await app.visit(link);
      expect((await link.recover()).receipt).toContain('replaced');
      expect(await app.charged()).toEqual([2000]);
    });

    test('a new link closes the old one, whose repeat closes nothing', async () => {
      const [first, second] = [await app.link(), await app.link(30)];
      expect((await first.again()).receipt).toContain('replaced');
      await app.visit(first);
      await app.visit(second);
      expect(await app.charged()).toEqual([3000]);
    });

    test('of links that are asked for at once, one can be paid', async () => {
      const links = await Promise.all([app.link(30), app.link(30), app.link(30)]);
      for (const link of links.filter(({ display }) => display)) await app.visit(link);
      expect(await app.charged()).toEqual([3000]);
    });

    test.each(['before the approval', 'as it is being closed'])(
      'a link that is paid %s stops the card payment',
      async (when) => {
        const link = await app.link();
        await app.authorize();
        const asked = await app.ask();
        if (when === 'before the approval') await app.visit(link);
        else {
          vi.spyOn(charge, 'cancel').mockImplementationOnce(async (...args) => {
            await app.visit(link);
            return charge.cancel(...args);
          });
        }
        expect((await asked.again()).error.code).toBe('already_paid');
        expect((await link.recover()).status).toBe('Success');
        expect(await app.charged()).toEqual([4999]);
        await app.authorize();
        expect((await app.ask()).status).toBe('NeedsConfirmation');
      },
    );

    test('a challenged card waits for its bank, and then pays', async () => {
      const asked = await app.ask(CHALLENGED);
      const challenge = await asked.again();
      expect(challenge).toMatchObject({ status: 'Pending', display: { type: 'link' } });
      wait(29);
      expect((await asked.recover()).status).toBe('Pending');
      await app.visit(challenge);
      expect((await asked.recover()).receipt).toMatch(/^Paid 20\.00 USD with Visa ending 3184/);
      expect(await app.charged()).toEqual([2000]);
    });

    test.each([
      ['authenticate', (challenge) => app.visit(challenge, false)],
      ['expired', () => wait(30)],
      ['replaced', () => app.link()],
      ['cancelled at your request', (_challenge, asked) => asked.cancel()],
    ])('a challenge that ends with "%s" cannot be answered later', async (word, end) => {
      const asked = await app.ask(CHALLENGED);
      const challenge = await asked.again();
      await end(challenge, asked);
      expect(await asked.recover()).toMatchObject({
        status: 'Error',
        receipt: expect.stringContaining(word),
      });
      await app.visit(challenge);
      expect(await app.charged()).toEqual([]);
    });
  },
);

describe('when Stripe fails', () => {
  beforeEach(async () => void (app = await setUpLinks('stripe')));

  test.each(['before', 'after'])('%s it closes a link, no card is charged', async (when) => {
    const link = await app.link();
    app.stripe.fault = { step: 'expire', when, how: '500' };
    expect((await (await app.ask()).again()).error.code).toBe('payment_pending');
    app.stripe.fault = undefined;
    expect((await link.recover()).receipt).toContain('replaced');
    await app.visit(link);
    expect(await app.charged()).toEqual([]);
  });

  test('a link is not reported as expired until Stripe has closed it', async () => {
    const link = await app.link();
    wait(60);
    app.stripe.fault = { step: 'expire', when: 'before', how: '500' };
    expect((await link.recover()).status).toBe('Pending');
  });

  test('a link is not reported as cancelled until Stripe has closed it', async () => {
    const link = await app.link();
    app.stripe.fault = { step: 'expire', when: 'before', how: '500' };
    expect((await link.cancel()).status).toBe('Pending');
    app.stripe.fault = undefined;
    expect((await link.recover()).receipt).toContain('cancelled');
  });

  test('a challenge whose answer was lost still reaches the payer', async () => {
    const asked = await app.ask(CHALLENGED);
    app.stripe.fault = { step: 'confirm', when: 'after', how: '500' };
    expect((await asked.again()).status).toBe('Unknown');
    expect(await asked.recover()).toMatchObject({ status: 'Pending', display: { type: 'link' } });
  });

  test('a refused link is an error, and frees the account', async () => {
    app.stripe.fault = { step: 'link', when: 'before', how: '403' };
    expect((await app.link()).receipt).toContain('could not be made');
    app.stripe.fault = undefined;
    expect((await app.link()).status).toBe('Pending');
  });
});

test('asking for approval leaves even an expired link alone', async () => {
  app = await setUpLinks('stripe');
  await app.link();
  wait(60);
  await app.authorize();
  expect((await app.ask()).status).toBe('NeedsConfirmation');
  expect([...app.stripe.objects.values()]).toMatchObject([{ status: 'open' }]);
});

test('without its webhook there is no link', async () => {
  app = await setUpLinks('sandbox');
  vi.stubEnv('SUREHAND_WEBHOOK_URL_SANDBOX', '');
  expect((await app.link()).error.code).toBe('links_unavailable');
});
