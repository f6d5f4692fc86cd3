import { failure, type Failure } from 'surehand';
import { commit, ConflictError, defineCollection } from 'surehand/store';
import { accounts, addToBalance } from './ledger.js';

/** What has been added to accounts for groups. They never expire. */
export const dues = defineCollection<{ billingId: string; minor: number; createdAt: Date }>({
  name: 'dues',
  formatVersion: 1,
});

/** The user's first account that is open. */
export async function findBillingId(userId: string): Promise<string | undefined> {
  const own = await accounts.query({ where: [['userId', '==', userId]], limit: 100 });
  return own.find(({ data }) => data.active)?.id;
}

export async function billDues(
  id: string,
  billingId: string,
  minor: number,
): Promise<Failure | void> {
  const account = await accounts.get(billingId);
  if (!account?.data.active) return failure('account_closed', 'The billing account is closed.');
  try {
    await commit([
      dues.create(id, { billingId, minor, createdAt: new Date() }),
      accounts.update(account, addToBalance(account.data, minor)),
    ]);
  } catch (error) {
    if (!(error instanceof ConflictError)) throw error;
    if (!(await dues.get(id))) return billDues(id, billingId, minor);
  }
}
