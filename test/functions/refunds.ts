import { randomUUID } from 'node:crypto';
import { callTool } from 'surehand/testing';
import { sandboxCharges } from '../../functions/payments/gateways/sandbox-gateway.js';
import getPayment from '../../functions/payments/get-payment.js';
import listPayments from '../../functions/payments/list-payments.js';
import processAuthorization from '../../functions/payments/process-authorization.js';
import processPayment from '../../functions/payments/process-payment.js';
import refundPayment from '../../functions/payments/refund-payment.js';
import { setUpLinks } from './links.js';

/** The payment tools, with the means to pay and to take a refund through its steps. */
export async function setUpRefunds(gateway, store?) {
  const app = await setUpLinks(gateway, store);
  const newest = async () => (await callTool(listPayments, {})).result.items[0];

  async function pay(amount = 100, paymentMethodId = 'pm_card_visa') {
    const { result } = await callTool(processAuthorization, { billingId: 'B-1001' });
    const options = { approve: true, prerequisites: { processAuthorization: result } };
    await callTool(processPayment, { amount, paymentMethodId }, options);
    return (await newest()).IdKey;
  }

  /** Gives the question. `run` sends the call as approved by the user and by any `staff`. */
  async function ask(paymentIdKey, amount, userId = 'demo') {
    const args = { paymentIdKey, amount };
    const context = { userId, idempotencyKey: randomUUID(), ticket: 'the-ticket' };
    const asked = await callTool(refundPayment, args, context);
    const { summary, terms } = asked;
    function send(staff) {
      const approvals = [userId, ...staff].map((by) => ({ by, at: '2026-12-25', summary }));
      const approved = { ...context, approvals, terms, approvedSummary: summary };
      return callTool(refundPayment, args, {
        ...approved,
        manifest: refundPayment.manifest.digest,
      });
    }
    return {
      ...asked,
      run: (...staff) => send(staff),
    };
  }

  /** The amounts that the gateway has paid back. */
  async function refunded() {
    if (gateway === 'stripe') {
      return app.stripe.refunds.filter(({ status }) => status !== 'failed').map((r) => r.amount);
    }
    const charges = await sandboxCharges.query({ limit: 100 });
    return charges.flatMap(({ data }) => data.refunds ?? []).map(({ minor }) => minor);
  }

  return {
    ...app,
    pay,
    ask,
    newest,
    refunded,
    refund: (paymentIdKey, amount) =>
      callTool(refundPayment, { paymentIdKey, amount }, { approve: true }),
    show: async (paymentIdKey) => (await callTool(getPayment, { paymentIdKey })).result,
  };
}
