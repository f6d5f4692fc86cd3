import {
  defineTool,
  failure,
  formatMoney,
  success,
  toIdKey,
  unknownOutcome,
  type Failure,
  type Outcome,
  type ToolContext,
} from 'surehand';
import { ConflictError, type StoredDocument } from 'surehand/store';
import type * as z from 'zod';
import { charge } from './charge.js';
import { checkAccount, paymentPending, type Chargeable } from './check-account.js';
import { explainFailure } from './declines.js';
import { describeCard, describePayment, SANDBOX_NOTICE } from './describe-payment.js';
import { documentId } from './document-id.js';
import { currentGatewayName, findGateway } from './gateways/find-gateway.js';
import { accounts, authorizations, payments, type Payment, type PaymentIntent } from './ledger.js';
import { paymentParameters, toPaymentMethod } from './payment-parameters.js';
import { minutesFromNow, REPEAT_WARNING_MINUTES } from './settings.js';
import { writeReceipt } from './write-receipt.js';

type Args = z.output<typeof paymentParameters>;

export default defineTool({
  name: 'processPayment',
  description: 'Pays a bill: charges a card for the billing account that was authorized.',
  parameters: paymentParameters,
  after: ['processAuthorization'],
  cloud: { firestore: 'write', optionalSecrets: ['STRIPE_SECRET_KEY'] },

  async confirm(args, context) {
    const plan = await planPayment(args, context);
    // Only an approved payment gets on record, so this is a repeat, which `run` finishes.
    // It is read after the plan, whose refusal may be due to another attempt at this very payment.
    if (await payments.get(documentId(context))) return false;
    return 'error' in plan ? plan : summarize(plan);
  },

  async run(args, context) {
    const id = documentId(context);
    const input = toPaymentMethod(args);
    const plan = await planPayment(args, context);
    const begun = await payments.get(id);
    if (begun) return report(await charge.run({ id, intent: begun.data, input }, context), context);
    if ('error' in plan) return plan;

    const writes = [
      accounts.update(plan.account, { pendingPaymentId: id }),
      authorizations.update(plan.authorization, { state: 'reserved' }),
    ];
    try {
      return report(await charge.run({ id, intent: plan.intent, input, writes }, context), context);
    } catch (error) {
      if (error instanceof ConflictError) return paymentPending();
      throw error;
    }
  },

  async recover(context) {
    const payment = await payments.get(documentId(context));
    return payment && report(await charge.reconcile(payment, context), context);
  },

  sweep: (context) => charge.sweep(context),
});

type Plan = Chargeable & { intent: PaymentIntent };

async function planPayment(args: Args, context: ToolContext): Promise<Plan | Failure> {
  const chargeable = await checkAccount(context);
  if ('error' in chargeable) return chargeable;
  const gateway = currentGatewayName();
  const method = toPaymentMethod(args);
  const card =
    'card' in method ? method.card : await findGateway(gateway).describe(method.paymentMethodId);
  if (!card) return failure('not_found', 'There is no card with that paymentMethodId.');
  const intent = {
    userId: context.userId,
    billingId: chargeable.account.id,
    authorizationId: chargeable.authorization.id,
    amount: args.amount,
    card: { brand: card.brand, lastFour: card.lastFour },
    gateway,
  };
  return { ...chargeable, intent };
}

function summarize({ intent, account }: Plan): string {
  const { amount, card, billingId, gateway } = intent;
  const last = account.data.lastPayment;
  const isRepeat =
    last?.minor === amount.minor && last.paidAt > minutesFromNow(-REPEAT_WARNING_MINUTES);
  return [
    isRepeat && 'The same amount was recently paid to this account.',
    `Charge ${formatMoney(amount)} to ${describeCard(card)} for account ${billingId}?`,
    gateway === 'sandbox' && '(Sandbox: no money moves.)',
  ]
    .filter(Boolean)
    .join(' ');
}

function report(payment: StoredDocument<Payment>, context: ToolContext): Outcome {
  const { status, reason, gateway } = payment.data;
  const receipt = writeReceipt(payment.data);
  context.erase('CVV');
  // A pending payment may have been paid, and is settled without the card.
  if (status !== 'failed') context.erase('CARD');
  if (status === 'succeeded') {
    const result = { IdKey: toIdKey('Payment', payment.id), ...describePayment(payment) };
    return success(result, { receipt });
  }
  const outcome =
    status === 'failed'
      ? explainFailure(reason, receipt)
      : unknownOutcome({
          instructions: ['The payment is pending. listPayments shows how it ends.'],
          receipt,
        });
  if (gateway === 'sandbox') outcome.instructions?.push(SANDBOX_NOTICE);
  return outcome;
}
