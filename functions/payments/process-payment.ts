import { defineTool, failure, type Failure, type HandlerContext } from 'surehand';
import type * as z from 'zod';
import { charge } from './charge.js';
import { checkAccount, type AuthorizedContext } from './check-account.js';
import { explainFailure } from './declines.js';
import { currentGatewayName, findGateway } from './gateways/find-gateway.js';
import type { FoundCard, PaymentMethod } from './gateways/gateway.js';
import type { Account } from './ledger.js';
import { cancelPayment, makePayment, recoverPayment, type Plan } from './make-payment.js';
import { paymentParameters, toPaymentMethod } from './payment-parameters.js';
import processAuthorization from './process-authorization.js';
import { minutesFromNow, REPEAT_WARNING_MINUTES } from './settings.js';
import { chooseWording } from './wording/choose-wording.js';

type Args = z.output<typeof paymentParameters>;

export default defineTool({
  name: 'processPayment',
  description: 'Pays a bill: charges a card for the billing account that was authorized.',
  parameters: paymentParameters,
  after: [processAuthorization],
  idempotent: true,
  cloud: { firestore: 'write', optionalSecrets: ['STRIPE_SECRET_KEY'] },

  async confirm(args, context) {
    const plan = await planPayment(args, context);
    return 'error' in plan ? plan : summarize(plan, context.locale);
  },

  run: (args, context) =>
    makePayment(() => planPayment(args, context), toPaymentMethod(args), context),
  recover: recoverPayment,
  cancel: cancelPayment,
  sweep: (context) => charge.sweep(context),
});

type CardPlan = Plan & FoundCard;

async function planPayment(args: Args, context: AuthorizedContext): Promise<CardPlan | Failure> {
  const chargeable = await checkAccount(args.billingId, context);
  if ('error' in chargeable) return chargeable;
  const found = await findCard(toPaymentMethod(args), chargeable.account.data, context);
  return 'error' in found ? found : { ...chargeable, ...found, amount: args.amount };
}

async function findCard(
  method: PaymentMethod,
  account: Account,
  { log }: HandlerContext,
): Promise<FoundCard | Failure> {
  if ('card' in method)
    return { card: { brand: method.card.brand, lastFour: method.card.lastFour } };
  try {
    const found = await findGateway(currentGatewayName(), log).describe(method.paymentMethodId);
    if (found && (!found.customerId || found.customerId === account.customerId)) return found;
    // One answer for "not yours" and "not there", so that saved cards cannot be probed.
    return failure('not_found', 'There is no card with that paymentMethodId.');
  } catch {
    // The gateway has logged why. It was only asked to read, so nothing can have been charged.
    return explainFailure('gateway_refused');
  }
}

function summarize({ amount, card, account }: CardPlan, locale: string): string {
  const words = chooseWording(locale);
  const last = account.data.lastPayment;
  const isRepeat =
    last?.minor === amount.minor && last.paidAt > minutesFromNow(-REPEAT_WARNING_MINUTES);
  return [
    isRepeat && words.payment.repeatWarning,
    words.payment.summary({
      amount: words.money(amount),
      card: words.card(card),
      account: account.id,
    }),
    currentGatewayName() === 'sandbox' && words.sandboxSummary,
  ]
    .filter(Boolean)
    .join(' ');
}
