import { defineListTool, formatMoney } from 'surehand';
import { accounts } from './ledger.js';
import { CURRENCY } from './settings.js';

export default defineListTool({
  name: 'listBalances',
  description: 'Lists what the user owes on each of their billing accounts.',
  type: 'Account',
  cloud: { firestore: 'read' },
  load: (_filters, page, { userId }) =>
    accounts.query({ where: [['userId', '==', userId]], ...page }),
  format: ({ id, data }) => ({
    BillingId: id,
    Balance: describeBalance(data.balance),
    Status: data.active ? undefined : 'closed',
    Notice: data.pendingPaymentId ? 'A payment is under way, and is not counted yet.' : undefined,
  }),
});

function describeBalance(balance: number | undefined): string {
  if (balance === undefined) return 'not known';
  const amount = formatMoney({ minor: Math.abs(balance), currency: CURRENCY });
  return balance < 0 ? `${amount} in credit` : `${amount} owed`;
}
