import type { CloudSettings } from 'surehand';
import { payments } from '../ledger.js';

/** How a public function learns of Stripe, though it must never hold the secret key. */
export const STRIPE_SIGNS: CloudSettings = {
  optionalSecrets: ['STRIPE_WEBHOOK_SECRET'],
  // The local stack reads the project with all of its settings, and passes on only this.
  variables: process.env.STRIPE_SECRET_KEY ? { USES_STRIPE: 'true' } : {},
};

export async function usesStripe(): Promise<boolean> {
  const { USES_STRIPE, STRIPE_SECRET_KEY, STRIPE_WEBHOOK_SECRET } = process.env;
  if (USES_STRIPE || STRIPE_SECRET_KEY || STRIPE_WEBHOOK_SECRET) return true;
  // A deployment may have the secret key alone, which shows only in its payments.
  const [newest] = await payments.query({ orderBy: 'createdAt', descending: true, limit: 1 });
  return newest?.data.gateway === 'stripe';
}
