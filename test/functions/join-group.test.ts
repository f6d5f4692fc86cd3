import { beforeEach, expect, test } from 'vitest';
import { commit } from 'surehand/store';
import { callTool, tryFaults, useTestStore } from 'surehand/testing';
import { memberships } from '../../functions/groups/directory.js';
import joinGroup from '../../functions/groups/join-group.js';
import listGroups from '../../functions/groups/list-groups.js';
import { accounts } from '../../functions/payments/ledger.js';
import seed from '../../functions/seed.js';

let args;
async function before() {
  useTestStore();
  await seed();
  args = { groupIdKey: (await callTool(listGroups, {})).result.items[0].IdKey };
}
beforeEach(before);
const read = async () => [
  (await memberships.query({ limit: 9 })).length,
  (await accounts.get('B-1001')).data.balance,
];

test('with any fault, a member is billed once, and nobody else is', async () => {
  const after = async ({ status }) =>
    expect(await read()).toEqual(status === 'done' ? [1, 13_000] : [0, 12_000]);
  const runs = await tryFaults(joinGroup, args, { before, after });
  expect(runs.map(({ isStuck }) => isStuck)).toEqual(Array(10).fill(false));
});

test('nobody joins twice, or without an open account', async () => {
  expect((await callTool(joinGroup, args, { approve: true })).receipt).toMatch(
    /dues of 10\.00 USD were added to account B-1001/,
  );
  expect((await callTool(joinGroup, args)).error.code).toBe('already_member');
  await before();
  await commit([accounts.update(await accounts.get('B-1001'), { active: false })]);
  expect((await callTool(joinGroup, args)).error.code).toBe('no_account');
});
