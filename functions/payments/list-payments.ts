import { defineListTool, formatMoney } from 'surehand';
import { payments } from './ledger.js';

export default defineListTool({
  name: 'listPayments',
  description: "Lists the user's payments, newest first.",
  type: 'Payment',
  cloud: { firestore: 'read' },
  load: (_filters, page, { userId }) =>
    payments.query({
      where: [['userId', '==', userId]],
      orderBy: 'createdAt',
      descending: true,
      ...page,
    }),
  sortValue: ({ data }) => data.createdAt,
  format: ({ data }) => ({ Amount: formatMoney(data), CreatedDateTime: data.createdAt }),
});
