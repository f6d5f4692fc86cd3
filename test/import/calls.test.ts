import { readFileSync } from 'node:fs';
import { defineTool, success } from 'surehand';
import { defineAgent } from 'surehand/agent';
import { isFailure } from 'surehand/import';
import { callTool, startTestAgent } from 'surehand/testing';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { startService, useProjects } from './support.js';

const { importDocument } = useProjects();
const TOKEN = 'a-secret-of-the-shop';
const REFUND = { orderId: 'A-17', body: { amount: 5 } };
const ORDER = { body: { customerId: 'c1', item: 'tea' } };
const drop = (response) => response.destroy();

let shop;
beforeAll(async () => {
  shop = await importDocument(readFileSync(new URL('shop.yaml', import.meta.url), 'utf8'));
});

async function serve(...answers) {
  const service = await startService(...answers);
  vi.stubEnv('SHOP_URL', `${service.url}/v1/`).stubEnv('SHOP_TOKEN', TOKEN);
  return service;
}

async function startChat(toolset = shop.toolset) {
  const chat = await startTestAgent(defineAgent({ tools: [toolset] }), { roles: ['staff'] });
  onTestFinished(() => chat.close());
  return chat;
}

describe('a write, as it comes', () => {
  test('is for staff, as a read is', async () => {
    const { requests } = await serve();
    for (const name of ['refundOrder', 'listOrders'])
      expect((await shop.call(name, REFUND, { roles: [] })).error.code).toBe('forbidden');
    expect(requests).toEqual([]);
  });

  test('is sent after the approval, once, with no default filled in', async () => {
    const { requests } = await serve();
    const chat = await startChat();
    const asked = await chat.send('Refund it.', [{ call: 'refundOrder', args: REFUND }]);
    expect(asked.confirmation.summary).toBe(
      'Refund an order (refundOrder)?\norderId: "A-17"\nbody.amount: 5',
    );
    expect(requests).toEqual([]);
    expect((await chat.approve(['Done.'])).receipts).toMatchObject([{ status: 'done' }]);
    expect(requests).toMatchObject([
      {
        method: 'POST',
        url: '/v1/orders/A-17/refunds',
        headers: { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' },
        body: '{"amount":5}',
      },
    ]);
  });

  test.each([
    ['a lost connection', drop],
    ['half an answer', (response) => response.write('{', () => drop(response))],
    ['a 500', [500]],
    ['a 503 with Retry-After', [503, '', { 'retry-after': '0' }]],
    ['a 302', [302, '', { location: '/elsewhere' }]],
  ])('is in doubt after %s, and goes to a person', async (_, answer) => {
    const { requests } = await serve(answer);
    const chat = await startChat();
    await chat.send('Refund it.', [{ call: 'refundOrder', args: REFUND }]);
    expect((await chat.approve(['Unsure.'])).receipts).toMatchObject([{ status: 'unknown' }]);
    expect(JSON.stringify(await chat.staff().listInbox())).toContain('"kind":"stuck"');
    expect(requests).toHaveLength(1);
  });

  test('is in doubt after a timeout', async () => {
    await serve(() => {});
    const { call } = shop.withRules({ tools: { refundOrder: { timeoutSeconds: 2 } } });
    expect((await call('refundOrder', REFUND)).status).toBe('Unknown');
  });

  test.each([
    [[422, { message: `Too much for ${TOKEN}` }], 'refused', 'Too much for [hidden]'],
    [[404, 'No such order'], 'not_found', 'No such order'],
    [[429, '', { 'retry-after': '1' }], 'rate_limited', 'Try again in 1 seconds'],
    [[200, { ok: false, error: 'not_paid' }], 'refused', 'not_paid'],
  ])("fails on %j, in the service's words", async (answer, code, words) => {
    const { requests } = await serve(answer);
    const { error } = await shop.call('refundOrder', REFUND);
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
    expect(requests).toHaveLength(1);
  });

  test('has failed if no connection was made, or no address is set', async () => {
    (await serve()).close();
    expect((await shop.call('refundOrder', REFUND)).error.message).toContain('ECONNREFUSED');
    vi.stubEnv('SHOP_URL', '');
    expect((await shop.call('refundOrder', REFUND)).error.message).toContain('SHOP_URL must');
  });

  test('shows a value so that it cannot pass for another line', async () => {
    const body = { customerId: 'c1\nbody.item: "tea"\u202e\u2028', item: 'x', 'a\nb': [{ c: [] }] };
    const { summary } = await shop.call('createOrder', { body }, { approve: false });
    expect(summary.split('\n').slice(1)).toEqual([
      String.raw`body.customerId: "c1\nbody.item: \"tea\"\u{202e}\u{2028}"`,
      'body.item: "x"',
      String.raw`body."a\nb".0.c: []`,
    ]);
  });

  test('is refused if its values cannot all be shown', async () => {
    const body = { amount: 5, reason: 'x'.repeat(4000) };
    expect((await shop.call('refundOrder', { ...REFUND, body })).error.code).toBe('too_long');
  });
});

describe('a path', () => {
  test.each(['..', '.', '', ' ', '../admin', 'a/../..', 'a\\..', '%2e%2E', '..;x', '\ud800'])(
    'refuses %j before anyone is asked',
    async (orderId) => {
      const { requests } = await serve();
      const { error } = await shop.call('cancelOrder', { orderId }, { approve: false });
      expect(error.code).toBe('invalid_arguments');
      expect(isFailure(await shop.operations.cancelOrder({ orderId }))).toBe(true);
      expect(requests).toEqual([]);
    },
  );

  test('keeps a value to one segment', async () => {
    const { requests } = await serve();
    await shop.call('getOrder', { orderId: 'a/b?c#d%2F v1..2' });
    expect(requests[0].url).toBe('/v1/orders/a%2Fb%3Fc%23d%252F%20v1..2');
  });
});

describe('a redirect', () => {
  test.each([
    ['getOrder', 302, 'Error'],
    ['cancelOrder', 307, 'Unknown'],
  ])('of %s to another origin is not followed', async (name, status, outcome) => {
    const other = await startService();
    await serve([status, '', { location: other.url }]);
    expect((await shop.call(name, { orderId: 'A' })).status).toBe(outcome);
    expect(other.requests).toEqual([]);
  });

  test('within the origin is followed, though not for ever', async () => {
    const moved = [308, '', { location: '/v2/refunds' }];
    const { requests } = await serve(moved, [200], ...Array(9).fill(moved));
    expect((await shop.call('refundOrder', REFUND)).status).toBe('Success');
    expect(requests[1]).toMatchObject({ url: '/v2/refunds', body: '{"amount":5}' });
    expect((await shop.call('listOrders')).status).toBe('Error');
    expect(requests).toHaveLength(6);
  });
});

describe('an answer', () => {
  test.each([
    ['{"id":7,"more":true}', { id: 7, more: true }],
    ['plain words', 'plain words'],
    ['', null],
    [
      '[12345678901234567891,"\\"12345678901234567891",0.12345678901234567]',
      ['12345678901234567891', '"12345678901234567891', 0.12345678901234566],
    ],
  ])('of %j is passed on, whatever its schema', async (body, result) => {
    await serve([200, body]);
    expect(await shop.call('createOrder', ORDER)).toMatchObject({ status: 'Success', result });
  });

  test('of 401 names the variable that is not set', async () => {
    await serve([401]);
    vi.stubEnv('SHOP_TOKEN', '');
    expect((await shop.call('listOrders')).error.message).toContain('SHOP_TOKEN is not set');
  });
});

test('an id that looks like a card is sealed from the model, and reaches the service whole', async () => {
  const id = '5105105105105100';
  const { requests } = await serve([200, [{ number: id, cost: 3 }]]);
  const fill = { customerId: () => '4242424242424242' };
  const select = (orders) => orders.map(({ number }) => number);
  const chat = await startChat(shop.withRules({ tools: { listOrders: { fill, select } } }).toolset);
  const { calls } = await chat.send('Which are mine?', [{ call: 'listOrders' }, 'One.']);
  const [orderId] = calls[0].result.result;
  const asked = await chat.send('Cancel it.', [{ call: 'cancelOrder', args: { orderId } }]);
  expect(asked.confirmation.summary).toContain(id);
  await chat.approve(['Done.']);
  expect(JSON.stringify(chat.prompts)).not.toContain(id);
  expect(requests.map(({ url }) => url)).toEqual([
    '/v1/orders?customerId=4242424242424242',
    `/v1/orders/${id}`,
  ]);
});

describe('a retry', () => {
  test('of a read waits for Retry-After, unless that is long', async () => {
    const times = [];
    const busy = (seconds) => (response) => {
      times.push(Date.now());
      response.writeHead(429, { 'retry-after': seconds }).end();
    };
    await serve(busy('1'), busy('600'));
    expect((await shop.call('listOrders')).error.message).toContain('in 600 seconds');
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
  });

  test('does not wait past the deadline, which would leave a plain refusal in doubt', async () => {
    await serve([429, '', { 'retry-after': '2' }]);
    const { call } = shop.withRules({ tools: { createOrder: { timeoutSeconds: 2 } } });
    expect((await call('createOrder', ORDER)).error.code).toBe('rate_limited');
  });

  test('of a write keeps its key, which the model never sees', async () => {
    const { requests } = await serve([503, '', { 'retry-after': '0' }]);
    expect(JSON.stringify(shop.tools.createOrder.manifest.parameters)).not.toMatch(/idempot/i);
    expect(shop.tools.createOrder.manifest.idempotent).toBe(true);
    for (const idempotencyKey of ['one', 'one', 'two'])
      await shop.call('createOrder', ORDER, { idempotencyKey });
    const keys = requests.map(({ headers }) => z.uuid().parse(headers['idempotency-key']));
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 0, 3]);
  });

  test('that fails does not end the doubt of the first attempt', async () => {
    await serve([503, '', { 'retry-after': '0' }], [409]);
    expect((await shop.call('createOrder', ORDER)).status).toBe('Unknown');
  });
});

describe("the user's file", () => {
  const customerId = ({ claims }) => claims.customer;
  const customer = { roles: [], claims: { customer: 'c7' } };
  const manifestOf = (rules, name) => shop.withRules(rules).tools[name].manifest;

  test('opens a tool to guests with no role', () => {
    const { roles, guests } = manifestOf({ tools: { getOrder: { guests: true } } }, 'getOrder');
    expect([roles ?? [], guests]).toEqual([[], true]);
  });

  test('opens one tool, fills its parameters and selects from its result', async () => {
    const { requests } = await serve([200, [{ id: 'A', cost: 3 }]]);
    const select = (orders) => orders.map(({ id }) => id);
    const fill = { customerId, X_Tenant: () => 'north' };
    const { tools, call } = shop.withRules({
      tools: { listOrders: { roles: [], fill, select }, getOrder: { roles: undefined } },
    });
    expect(Object.keys(tools.listOrders.manifest.parameters.properties)).toEqual(['limit']);
    expect((await call('listOrders', { customerId: 'c1' }, customer)).result).toEqual(['A']);
    expect(requests).toMatchObject([
      { url: '/v1/orders?customerId=c7', headers: { 'x-tenant': 'north' } },
    ]);
    expect(tools.getOrder.manifest.roles).toEqual(['staff']);
  });

  test('refuses a call for which there is nothing to fill in', async () => {
    const { requests } = await serve();
    const { call } = shop.withRules({ fill: { customerId } });
    expect((await call('listOrders')).error.code).toBe('forbidden');
    expect(requests).toEqual([]);
  });

  test("fills a body's field, which its checks see and the model cannot replace", async () => {
    const { requests } = await serve();
    const check = vi.fn();
    const rules = { roles: [], fill: { body: { customerId } }, check };
    const { tools, call } = shop.withRules({ tools: { createOrder: rules } });
    expect(JSON.stringify(tools.createOrder.manifest)).not.toContain('customerId');
    const { summary } = await call('createOrder', ORDER, { ...customer, approve: false });
    expect(summary).toBe('Place an order (createOrder)?\nbody.item: "tea"');
    await call('createOrder', ORDER, customer);
    expect(check.mock.calls[0][0].body.customerId).toBe('c7');
    const rival = { body: { item: 'tea', CUSTOMER_ID: 'c1' } };
    expect((await call('createOrder', rival, customer)).error.code).toBe('invalid_arguments');
    expect(requests.map(({ body }) => JSON.parse(body))).toEqual([
      { item: 'tea', customerId: 'c7' },
    ]);
  });

  test('passes nothing on if select throws, and the write still counts', async () => {
    await serve([200, { secret: 1 }]);
    const { call } = shop.withRules({ tools: { createOrder: { select: ({ a }) => a.b } } });
    expect(await call('createOrder', ORDER)).toMatchObject({ status: 'Success', result: null });
  });

  test("supplies a token, and never falls back on the variable's", async () => {
    const { requests } = await serve();
    const { call } = shop.withRules({ token: ({ claims }) => claims.token });
    await call('listOrders', {}, { claims: { token: 'mine' } });
    expect((await call('refundOrder', REFUND)).error.code).toBe('unavailable');
    expect(requests).toMatchObject([{ headers: { authorization: 'Bearer mine' } }]);
  });

  test('sets the options of defineTool', () => {
    const tools = {
      getOrder: { readOnly: false },
      refundOrder: { name: 'refund', readOnly: true, after: ['getOrder'] },
      createOrder: { run: () => success(1) },
      cancelOrder: false,
    };
    expect(manifestOf({ tools }, 'getOrder')).toMatchObject({ confirm: true });
    expect(manifestOf({ tools }, 'refund')).toMatchObject({ confirm: false, after: ['getOrder'] });
    expect(manifestOf({ tools }, 'createOrder')).toMatchObject({
      confirm: true,
      idempotent: false,
    });
    expect(shop.withRules({ tools }).tools).not.toHaveProperty('cancelOrder');
  });

  test.each([
    [{ tools: { gone: {} } }, 'rules for gone'],
    [{ tools: { getOrder: { role: [] } } }, 'Did you mean "roles"'],
    [{ tools: { getOrder: { fill: { customerId } } } }, 'fills customerId, which it does not'],
    [{ tools: { createOrder: { fill: { body: { owner: customerId } } } } }, 'fills body.owner'],
    [{ tools: { listOrders: { fill: { customerId: 'c1' } } } }, 'fill.customerId must'],
    [{ fill: { customer: customerId } }, 'none of its operations'],
    [{ fill: { customerId }, tools: { getOrder: { roles: [] } } }, 'fills customerId'],
  ])('with %j fails when the agent loads, as in a build', (rules, message) => {
    expect(() => defineAgent({ tools: [shop.withRules(rules).toolset] })).toThrow(message);
  });

  test('builds the schema of no tool but the one that is called', async () => {
    await serve();
    const built = Object.values(shop.operations).map(({ core }) => vi.spyOn(core, 'parameters'));
    const { call } = shop.withRules({});
    await call('listOrders');
    expect(built.map((spy) => spy.mock.calls.length)).toEqual([1, 0, 0, 0, 0]);
  });
});

describe('an operation in a step', () => {
  const tool = defineTool({
    name: 'replaceOrder',
    description: 'Replaces an order.',
    parameters: z.object({}),
    async run(_, { step }) {
      const { createOrder, cancelOrder, refundOrder } = shop.operations;
      await step('order', {
        run: (key) => createOrder(ORDER, { key }),
        undo: (order) => cancelOrder({ orderId: order.id }),
      });
      await step('refund', { run: () => refundOrder(REFUND) });
      return success(null);
    },
  });
  const summarize = (requests) => requests.map(({ method, url }) => `${method} ${url}`);

  test('has the earlier steps undone after a 4xx', async () => {
    const { requests } = await serve([201, { id: 'B' }], [422, 'No.'], [204]);
    expect((await callTool(tool)).error.message).toBe('shop answered 422: No.');
    expect(summarize(requests).at(-1)).toBe('DELETE /v1/orders/B');
  });

  test.each([[[502]], [drop]])('is in doubt after %s, and nothing is undone', async (answer) => {
    const { requests } = await serve([201, { id: 'B' }], answer);
    expect((await callTool(tool)).status).toBe('Unknown');
    expect(summarize(requests)).toEqual(['POST /v1/orders', 'POST /v1/orders/A-17/refunds']);
  });

  test('finds nothing on a 404, and throws if it could not look', async () => {
    await serve([200, { id: 'A' }], [404], [403], [500]);
    const find = () => shop.operations.getOrder.find({ orderId: 'A' });
    expect([await find(), await find()]).toEqual([{ id: 'A' }, undefined]);
    await expect(find()).rejects.toThrow('403');
    await expect(find()).rejects.toThrow('500');
  });
});
