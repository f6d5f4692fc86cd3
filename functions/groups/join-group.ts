import { createHash } from 'node:crypto';
import { defineTool, failure, fields, success } from 'surehand';
import { commit } from 'surehand/store';
import * as z from 'zod';
import { billDues, dues, findBillingId } from '../payments/dues.js';
import { GROUP_DUES } from '../payments/settings.js';
import { chooseWording } from '../payments/wording/choose-wording.js';
import { loadGroup, memberships } from './directory.js';

// The directory and the ledger stand for two systems that share no transaction.
export default defineTool({
  name: 'joinGroup',
  description: "Makes the user a member of a group, and adds its dues to the user's bill.",
  parameters: z.object({ groupIdKey: fields.idKey('Group', { from: 'listGroups' }) }),
  lock: ({ groupIdKey }, { userId }) => `membership ${toMembershipId(groupIdKey, userId)}`,
  cloud: { firestore: 'write' },

  async confirm({ groupIdKey }, { userId, locale }) {
    const id = toMembershipId(groupIdKey, userId);
    const [group, membership, account] = await Promise.all([
      loadGroup(groupIdKey, userId),
      memberships.get(id),
      findBillingId(userId),
    ]);
    if (!group) return failure('not_found', 'That group was not found.');
    if (membership) return failure('already_member', 'The user is a member of it already.');
    if (!account)
      return failure('no_account', 'The user has no open billing account for the dues.');
    const { join, money } = chooseWording(locale);
    const values = { group: group.data.name, amount: money(GROUP_DUES), account };
    return { summary: join.summary(values), plan: { id, values, minor: GROUP_DUES.minor } };
  },

  async run({ groupIdKey: groupId }, { step, plan: { id, values, minor }, userId, locale }) {
    await step('add the member', {
      run: () => commit([memberships.set(id, { groupId, userId })]),
      idempotent: true,
      undo: { run: () => commit([memberships.delete(id)]), idempotent: true },
    });
    await step('bill the dues', {
      run: (key) => billDues(key, values.account, minor),
      find: (key) => dues.get(key),
    });
    return success(
      { Joined: values.group, Dues: values.amount },
      { receipt: chooseWording(locale).join.joined(values), endsTurn: true },
    );
  },
});

function toMembershipId(groupId: string, userId: string): string {
  return createHash('sha256')
    .update(JSON.stringify([groupId, userId]))
    .digest('hex');
}
