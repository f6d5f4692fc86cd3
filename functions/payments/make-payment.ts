import { type Failure, type Money, type Outcome, type HandlerContext } from 'surehand';
import { ConflictError, type StoredDocument } from 'surehand/store';
import { charge } from './charge.js';
import { alreadyPaid, paymentPending, type Chargeable } from './check-account.js';
import { documentId } from './document-id.js';
import { currentGatewayName } from './gateways/find-gateway.js';
import type { FoundCard, PaymentMethod } from './gateways/gateway.js';
import { accounts, authorizations, payments, type Payment } from './ledger.js';
import { reportPayment } from './report-payment.js';

export type Plan = Chargeable & Partial<FoundCard> & { amount: Money };

/** Begins this call's payment, or goes on with it. Without a `method`, it is paid by a link. */
export async function makePayment(
  makePlan: () => Promise<Plan | Failure>,
  method: PaymentMethod | undefined,
  context: HandlerContext,
): Promise<Outcome> {
  const id = documentId(context);
  const first = await makePlan();
  // It is read after the plan, so that the open link which that has found is never this call's own.
  const begun = await payments.get(id);
  if (begun) {
    return reportPayment(
      await charge.run({ id, intent: begun.data, input: method }, context),
      context,
    );
  }
  const plan =
    'error' in first || !first.waiting ? first : await replace(first.waiting, makePlan, context);
  if ('error' in plan) return plan;

  const { account, authorization, amount, card, customerId } = plan;
  const intent = {
    userId: context.userId,
    billingId: account.id,
    authorizationId: authorization.id,
    amount,
    card,
    byPaymentMethod: method && 'paymentMethodId' in method,
    customerId,
    gateway: currentGatewayName(),
    ticket: context.ticket || undefined,
  };
  const writes = [
    accounts.update(account, { pendingPaymentId: id }),
    authorizations.update(authorization, { state: 'reserved' }),
  ];
  try {
    return reportPayment(await charge.run({ id, intent, input: method, writes }, context), context);
  } catch (error) {
    if (error instanceof ConflictError) return paymentPending();
    throw error;
  }
}

export async function recoverPayment(context: HandlerContext): Promise<Outcome | undefined> {
  const payment = await payments.get(documentId(context));
  return payment && reportPayment(await charge.reconcile(payment, context), context);
}

/** Closes this call's link or challenge, unless it has been paid. */
export async function cancelPayment(context: HandlerContext): Promise<Outcome | undefined> {
  const payment = await payments.get(documentId(context));
  if (!payment) return undefined;
  // A challenge that has failed already must count as a decline.
  const current = await charge.reconcile(payment, context);
  return reportPayment(await close(current, 'cancelled', context), context);
}

/** Gives a plan only once the account's open link is closed at the gateway, so that both cannot be paid. */
async function replace(
  waiting: StoredDocument<Payment>,
  makePlan: () => Promise<Plan | Failure>,
  context: HandlerContext,
): Promise<Plan | Failure> {
  const { data } = await close(waiting, 'replaced', context);
  if (data.status === 'succeeded') return alreadyPaid();
  if (data.status === 'pending') return paymentPending();
  const fresh = await makePlan();
  return 'error' in fresh || !fresh.waiting ? fresh : paymentPending();
}

function close(
  payment: StoredDocument<Payment>,
  reason: 'replaced' | 'cancelled',
  context: HandlerContext,
): Promise<StoredDocument<Payment>> {
  const hasExpired = Number(payment.data.waitingUntil) <= Date.now();
  return charge.cancel(payment, hasExpired ? 'expired' : reason, context);
}
