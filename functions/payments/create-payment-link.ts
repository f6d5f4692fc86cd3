import { defineTool, failure, fields, type Failure } from 'surehand';
import * as z from 'zod';
import { authorizedBillingId } from './billing-id.js';
import { checkAccount, type AuthorizedContext } from './check-account.js';
import { currentGatewayName } from './gateways/find-gateway.js';
import { findPageUrl } from './gateways/find-page-url.js';
import { cancelPayment, makePayment, recoverPayment, type Plan } from './make-payment.js';
import processAuthorization from './process-authorization.js';
import { AMOUNT_LIMITS, CURRENCY } from './settings.js';

const parameters = z.object({
  amount: fields.money(CURRENCY, AMOUNT_LIMITS),
  billingId: authorizedBillingId,
});

// It has no `confirm`: the page shows the amount and the account, and paying there is the consent.
export default defineTool({
  name: 'createPaymentLink',
  description:
    'Gives the user a link to a secure page, where they pay the authorized billing account. Use it when they ask for a link. It closes any earlier link.',
  parameters,
  after: [processAuthorization],
  idempotent: true,
  cloud: { firestore: 'write', optionalSecrets: ['STRIPE_SECRET_KEY'] },
  run: (args, context) => makePayment(() => planLink(args, context), undefined, context),
  recover: recoverPayment,
  cancel: cancelPayment,
});

async function planLink(
  { amount, billingId }: z.output<typeof parameters>,
  context: AuthorizedContext,
): Promise<Plan | Failure> {
  const gateway = currentGatewayName();
  if (!findPageUrl(gateway)) {
    context.log.error('A payment link needs the URL of its webhook', { webhook: gateway });
    return failure('links_unavailable', 'Payment links are not set up. Offer to pay by card.');
  }
  const chargeable = await checkAccount(billingId, context);
  return 'error' in chargeable ? chargeable : { ...chargeable, amount };
}
