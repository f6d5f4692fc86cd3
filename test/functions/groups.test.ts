import { beforeAll, describe, expect, test } from 'vitest';
import { toIdKey } from 'surehand';
import { callTool, useTestStore } from 'surehand/testing';
import getGroup from '../../functions/groups/get-group.js';
import listGroups from '../../functions/groups/list-groups.js';
import lookupGroupTypes from '../../functions/groups/lookup-group-types.js';
import seed from '../../functions/seed.js';
import { testStores } from '../support/stores.js';

describe.each(testStores)('the directory on the $name store', ({ create }) => {
  beforeAll(async () => {
    useTestStore(create());
    await seed();
  });

  async function names(args, context?) {
    const { result } = await callTool(listGroups, args, context);
    if (!result) return [];
    const more = result.nextCursor
      ? await names({ ...args, cursor: result.nextCursor }, context)
      : [];
    return [...result.items.map((item) => item.Name), ...more];
  }

  test('lists the 60 open groups, and private ones to their members only', async () => {
    expect(new Set(await names({})).size).toBe(60);
    expect(await names({}, { userId: 'other' })).toHaveLength(63);
    const { result } = await callTool(listGroups, { name: 'finance' }, { userId: 'other' });
    const groupIdKey = result.items[0].IdKey;
    expect((await callTool(getGroup, { groupIdKey }, { userId: 'other' })).status).toBe('Success');
    expect((await callTool(getGroup, { groupIdKey })).error.message).toBe(
      'That group was not found.',
    );
    expect((await callTool(getGroup, { groupIdKey: toIdKey('Group', 'a/b') })).error.code).toBe(
      'not_found',
    );
  });

  test.each([
    ['RIVER', 4],
    ['sma', 15],
    ['hill', 4],
    ['riverside  small gr', 1],
    ['Rívérside', 4],
    ['iverside', 0],
    ['%', 0],
  ])('finds by the start of a word: %s', async (name, count) =>
    expect(await names({ name })).toHaveLength(count),
  );

  test('filters by a type from the lookup', async () => {
    const { items } = (await callTool(lookupGroupTypes, {})).result;
    const groupTypeIdKey = items.find((type) => type.Name === 'Small Groups').IdKey;
    expect(await names({ name: 'river', groupTypeIdKey })).toEqual(['Riverside Small Group']);
  });
});
