import { defineGetTool, formatMoney } from 'surehand';
import { payments } from './ledger.js';

export default defineGetTool({
  name: 'getPayment',
  description: 'Tells about one payment in detail.',
  type: 'Payment',
  listTool: 'listPayments',
  cloud: { firestore: 'read' },
  async load(id, { userId }) {
    const payment = await payments.get(id);
    return payment?.data.userId === userId ? payment : undefined;
  },
  format: ({ data }) => ({
    Amount: formatMoney(data),
    BillingId: data.billingId,
    CreatedDateTime: data.createdAt,
  }),
});
