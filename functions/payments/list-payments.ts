import { defineListTool } from 'surehand';
import { describePayment } from './describe-payment.js';
import { payments } from './ledger.js';
import { refreshPayment } from './load-payment.js';

export default defineListTool({
  name: 'listPayments',
  description: "Lists the user's payments, newest first.",
  type: 'Payment',
  cloud: { firestore: 'write', optionalSecrets: ['STRIPE_READ_KEY'] },
  async load(_filters, page, context) {
    const found = await payments.query({
      where: [['userId', '==', context.userId]],
      orderBy: 'createdAt',
      descending: true,
      ...page,
    });
    return Promise.all(found.map((payment) => refreshPayment(payment, context)));
  },
  sortValue: ({ data }) => data.createdAt,
  format: describePayment,
});
