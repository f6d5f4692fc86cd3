import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import {
  coerceArgs,
  defineGetTool,
  defineListTool,
  defineLookupTool,
  defineRelation,
  fields,
  toIdKey,
} from '../../shared/index.js';
import { callTool } from 'surehand/testing';

const orders = Array.from({ length: 60 }, (_, index) => ({
  id: 7001 + index,
  placedAt: new Date(index * 1000),
  shopId: index % 3,
  userId: 'demo',
}));
const loadShops = vi.fn((ids) =>
  ids.filter((id) => id !== '2').map((id) => ({ id, name: `Shop ${id}` })),
);
const shop = defineRelation({ type: 'Shop', load: loadShops });
const basics = {
  description: 'Reads orders.',
  type: 'Order',
  format: ({ id, shopId }) => ({ id, Shop: shop(shopId) }),
};

const getOrder = defineGetTool({
  ...basics,
  name: 'getOrder',
  listTool: 'listOrders',
  load: (id, { userId }) =>
    orders.find((order) => order.id === Number(id) && order.userId === userId),
});
const listOrders = defineListTool({
  ...basics,
  name: 'listOrders',
  parameters: z.object({ most: z.number().default(60) }),
  load: ({ most }, { after, limit }) =>
    orders
      .slice(0, most)
      .filter((order) => !after || order.placedAt > after.value)
      .slice(0, limit),
  sortValue: (order) => order.placedAt,
});

afterEach(() => vi.unstubAllEnvs());

describe('a Get tool', () => {
  const key = toIdKey('Order', 7001);

  test('shows keys in place of ids, and null for a related record that is gone', async () => {
    const Shop = { IdKey: toIdKey('Shop', 0), Name: 'Shop 0' };
    expect((await callTool(getOrder, { orderIdKey: key })).result).toEqual({ IdKey: key, Shop });
    expect(
      (await callTool(getOrder, { orderIdKey: toIdKey('Order', 7003) })).result.Shop,
    ).toBeNull();
  });

  test("gives one answer for a missing, made-up, altered or other user's record", async () => {
    const miss = await callTool(getOrder, { orderIdKey: key }, { userId: 'other' });
    expect(miss.error).toMatchObject({ code: 'not_found', message: 'That order was not found.' });
    expect(miss.instructions[0]).toContain('listOrders');
    const altered = [...key].flatMap((character, index) =>
      [...'ab7']
        .filter((other) => other !== character)
        .map((other) => key.slice(0, index) + other + key.slice(index + 1)),
    );
    const relabelled = toIdKey('Shop', 7001).replace('shop', 'order');
    for (const orderIdKey of [
      toIdKey('Order', 1),
      '7001',
      'order_',
      `${key}a`,
      relabelled,
      ...altered,
    ]) {
      expect(await callTool(getOrder, { orderIdKey })).toEqual(miss);
    }
  });

  test('says which type a key is, and which is wanted', async () => {
    const { error } = await callTool(getOrder, { orderIdKey: toIdKey('GroupType', 1) });
    expect(error.message).toMatch(/key of a group type, not of an? order/);
  });
});

describe('a List tool', () => {
  test('pages through every record once, loading related records once a page', async () => {
    loadShops.mockClear();
    const pages = [];
    let cursor;
    do {
      const { result } = await callTool(listOrders, { cursor });
      pages.push(result.items.map((item) => item.IdKey));
      cursor = result.nextCursor;
    } while (cursor);
    expect(pages.map((page) => page.length)).toEqual([25, 25, 10]);
    expect(pages.flat()).toEqual(orders.map(({ id }) => toIdKey('Order', id)));
    expect(loadShops.mock.calls.map(([ids]) => ids.length)).toEqual([3, 3, 3]);
  });

  test('has no cursor after a full last page, and NoData for no match', async () => {
    expect((await callTool(listOrders, { most: 25 })).result).not.toHaveProperty('nextCursor');
    expect((await callTool(listOrders, { most: 0 })).status).toBe('NoData');
  });

  test('goes on from a cursor of the previous secret', async () => {
    vi.stubEnv('SUREHAND_KEY_SECRET', 'k'.repeat(32));
    const { nextCursor: cursor } = (await callTool(listOrders, {})).result;
    vi.stubEnv('SUREHAND_KEY_SECRET', 'j'.repeat(32));
    expect((await callTool(listOrders, { cursor })).status).toBe('Error');
    vi.stubEnv('SUREHAND_KEY_SECRET_PREVIOUS', 'k'.repeat(32));
    expect((await callTool(listOrders, { cursor })).result.items).toHaveLength(25);
  });

  test('refuses a cursor with other filters, from another user, or altered', async () => {
    const { nextCursor: cursor } = (await callTool(listOrders, {})).result;
    for (const [args, context] of [
      [{ cursor, most: 40 }],
      [{ cursor }, { userId: 'other' }],
      [{ cursor: cursor.slice(1) }],
    ]) {
      expect((await callTool(listOrders, args, context)).error.issues[0].path).toBe('cursor');
    }
  });
});

test('a Lookup tool says when its set is too large to give whole', async () => {
  const lookup = (length) =>
    callTool(
      defineLookupTool({
        ...basics,
        name: 'lookup',
        load: () => Array.from({ length }, (_, id) => ({ id })),
      }),
      {},
    );
  expect((await lookup(0)).status).toBe('NoData');
  expect(await lookup(100)).not.toHaveProperty('instructions');
  expect(await lookup(101)).toMatchObject({
    result: { items: { length: 100 } },
    instructions: { length: 1 },
  });
});

describe('an IdKey', () => {
  const read = (key) => coerceArgs(fields.idKey('Order'), key);

  test.each(['1', 'g1001', 'naïve/名前', '123e4567-e89b-12d3-a456-426614174000', 'x'.repeat(1500)])(
    'gives id %# back',
    (id) => expect(read(toIdKey('Order', id)).value).toBe(id),
  );

  test('is taken from a whole record that the model hands back', () => {
    expect(read({ IdKey: toIdKey('Order', 5), Name: 'Five' }).value).toBe('5');
  });

  // Keys are in stored conversations, so this value may never change.
  test('is fixed by the secret, the type and the id', () => {
    vi.stubEnv('SUREHAND_KEY_SECRET', 'k'.repeat(32));
    const key = toIdKey('Order', 7001);
    expect(key).toMatchInlineSnapshot(`"order_bqcuscqhtupgg6kilsjzgl3644"`);
    vi.stubEnv('SUREHAND_KEY_SECRET', 'j'.repeat(32));
    expect(read(key).ok).toBe(false);
  });

  test('opens under the previous secret, and is made under the current one', () => {
    vi.stubEnv('SUREHAND_KEY_SECRET', 'k'.repeat(32));
    const old = toIdKey('Order', 7001);
    vi.stubEnv('SUREHAND_KEY_SECRET', 'j'.repeat(32));
    const fresh = toIdKey('Order', 7001);
    vi.stubEnv('SUREHAND_KEY_SECRET_PREVIOUS', 'k'.repeat(32));
    expect([read(old).value, read(fresh).value]).toEqual(['7001', '7001']);
    expect(toIdKey('Order', 7001)).toBe(fresh);
  });

  test('is never made from the development secret once deployed', () => {
    vi.stubEnv('K_SERVICE', 'get-order');
    expect(() => toIdKey('Order', 1)).toThrow('SUREHAND_KEY_SECRET is not set.');
  });
});
