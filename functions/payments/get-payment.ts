import { defineGetTool } from 'surehand';
import { describePayment } from './describe-payment.js';
import { loadPayment } from './load-payment.js';

export default defineGetTool({
  name: 'getPayment',
  description: 'Tells about one payment in detail.',
  type: 'Payment',
  listTool: 'listPayments',
  cloud: { firestore: 'write', optionalSecrets: ['STRIPE_READ_KEY'] },
  load: loadPayment,
  format: describePayment,
});
