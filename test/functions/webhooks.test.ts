import Stripe from 'stripe';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { sandboxCharges } from '../../functions/payments/gateways/sandbox-gateway.js';
import { payments } from '../../functions/payments/ledger.js';
import { showPage } from '../../functions/payments/webhooks/page.js';
import { setUpLinks, submit, VISA, wait } from './links.js';
import { SECRET_KEY } from './stripe-server.js';

let app, link, url;

describe("the sandbox's page", () => {
  beforeEach(async () => {
    app = await setUpLinks('sandbox');
    link = await app.link();
    url = link.display.url;
  });

  test('is a plain form, which pays, wakes the ticket and keeps no card', async () => {
    const page = await (await fetch(url)).text();
    expect(page).toMatch(/Pay 49\.99 USD.*B-1001.*<form method="post">.*name="card"/s);
    expect(page).not.toMatch(/<script|src=|href=/);
    expect(app.woken).toEqual([]);
    expect(await (await submit(url, { card: VISA })).text()).toContain('Paid 49.99 USD');
    expect(app.woken).toEqual([link.ticket]);
    expect(await (await fetch(url)).text()).not.toContain('<form');
    expect(JSON.stringify(await sandboxCharges.query({ limit: 9 }))).not.toMatch(/4242 ?4242/);
  });

  test.each([
    [{ card: '4000 0000 0000 9995' }, 'insufficient funds'],
    [{ card: '4242 4242 4242 4241' }, 'not a valid'],
    [{ card: '<b>' }, 'not a valid'],
    [{}, 'not a valid'],
  ])('stays open after %j', async (form, problem) => {
    const page = await (await submit(url, form)).text();
    expect(page).toMatch(new RegExp(`${problem}.*<form`, 's'));
    expect(page).not.toContain(form.card ?? 'undefined');
    expect((await link.recover()).status).toBe('Pending');
    await submit(url, { card: VISA });
    expect(await app.charged()).toEqual([4999]);
  });

  test('closes at its expiry, without being asked', async () => {
    wait(60);
    expect((await submit(url, { card: VISA })).status).toBe(410);
    expect(await app.charged()).toEqual([]);
  });

  test('wakes the ticket of a link that is replaced', async () => {
    await app.link(30);
    expect(app.woken).toEqual([link.ticket]);
  });

  async function expectClosed() {
    const before = await sandboxCharges.query({ limit: 9 });
    app.woken.length = 0;
    for (const response of [await fetch(url), await submit(url, { card: VISA })])
      expect([response.status, await response.text()]).toEqual([
        404,
        expect.stringContaining('Stripe is configured'),
      ]);
    expect([await sandboxCharges.query({ limit: 9 }), app.woken]).toEqual([before, []]);
  }

  test.each(['STRIPE_SECRET_KEY', 'HAS_STRIPE_SECRET_KEY'])('is closed by %s', async (name) => {
    vi.stubEnv(name, 'set');
    await expectClosed();
  });

  test("stays open with Stripe's webhook secret alone, since payments still come here", async () => {
    vi.stubEnv('STRIPE_WEBHOOK_SECRET', 'set');
    expect((await fetch(url)).status).toBe(200);
  });

  test('serves no other payment', async () => {
    for (const other of ['', 'missing', 'a/b']) {
      expect((await fetch(url.replace(/=.*/, `=${other}`))).status).toBe(404);
    }
  });
});

test("the sandbox's page cannot pay a link of Stripe's", async () => {
  app = await setUpLinks('stripe');
  link = await app.link();
  const [{ id, data }] = await payments.query({ limit: 1 });
  // The page's function is never given the key.
  vi.stubEnv('STRIPE_SECRET_KEY', '');
  for (const reference of [id, `sandbox_${id}`, data.reference, `../payments/${id}`]) {
    const page = `${process.env.SUREHAND_WEBHOOK_URL_SANDBOX}?payment=${reference}`;
    expect((await submit(page, { card: VISA })).status).toBe(404);
  }
  vi.stubEnv('STRIPE_SECRET_KEY', SECRET_KEY);
  expect((await link.recover()).status).toBe('Pending');
});

test('a page shows text as text', async () => {
  const text = '<b>&';
  const page = await showPage({ title: text, text, alert: text, footer: text }).text();
  expect(page.split('&#60;b&#62;&#38;')).toHaveLength(6);
});

describe("Stripe's webhook", () => {
  const SECRET = 'whsec_loopback';

  function send({ secret = SECRET, age = 0, object = app.stripe.objects.get('cs_0') } = {}) {
    const payload = JSON.stringify(
      { type: 'checkout.session.completed', data: { object } },
      null,
      2,
    );
    const timestamp = Math.floor(Date.now() / 1000) - age;
    const signature = Stripe.webhooks.generateTestHeaderString({ payload, secret, timestamp });
    return fetch(url, {
      method: 'POST',
      body: payload,
      headers: { 'stripe-signature': signature },
    });
  }

  beforeEach(async () => {
    app = await setUpLinks('stripe');
    vi.stubEnv('STRIPE_WEBHOOK_SECRET', SECRET);
    link = await app.link();
    url = process.env.SUREHAND_WEBHOOK_URL_STRIPE;
  });

  test('wakes the ticket in the metadata, and proves no payment', async () => {
    expect((await send()).status).toBe(200);
    expect(app.woken).toEqual([link.ticket]);
    expect((await link.recover()).status).toBe('Pending');
  });

  test("wakes a challenge's ticket", async () => {
    const asked = await app.ask('pm_card_authenticationRequired');
    await asked.again();
    await send({ object: app.stripe.objects.get('pi_1') });
    expect(app.woken).toEqual([asked.ticket]);
  });

  test('accepts an event that is about something else', async () => {
    expect((await send({ object: { metadata: null } })).status).toBe(200);
    expect(app.woken).toEqual([]);
  });

  test('refuses a wrong, old or missing signature, and all while it has no secret', async () => {
    const answers = [
      await send({ secret: 'whsec_other' }),
      await send({ age: 301 }),
      await submit(url, {}),
    ];
    vi.stubEnv('STRIPE_WEBHOOK_SECRET', '');
    answers.push(await send());
    expect(answers.map(({ status }) => status)).toEqual([400, 400, 400, 400]);
    expect(app.woken).toEqual([]);
  });

  test('sends a returning payer back to the chat', async () => {
    expect(await (await fetch(url)).text()).toContain('Back to your chat');
  });
});
