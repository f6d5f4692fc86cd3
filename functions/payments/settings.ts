export const CURRENCY = 'USD';

/** In minor units. */
export const AMOUNT_LIMITS = { min: 50, max: 1_000_000 };

export const AUTHORIZATION_MINUTES = 15;

/** How long a payment link can be paid. Stripe takes more than 30 minutes, and up to 24 hours. */
export const LINK_MINUTES = 60;

/** How long the payer has to answer their bank's challenge. */
export const CHALLENGE_MINUTES = 30;

/** This many declines within this time lock an account's payments for as long again. */
export const LOCK = { declines: 3, minutes: 30 };

/** The summary warns of a payment of the same amount this recently. */
export const REPEAT_WARNING_MINUTES = 24 * 60;

/** In minor units. Once a payment's refunds total more than this, staff must approve. */
export const REFUND_WITHOUT_STAFF = 5000;

/** In minor units, for one user over all payments. */
export const REFUND_BUDGET = { most: 20_000, hours: 24 };

/** How long a bank may take to finish a refund, or to send it back. */
export const REFUND_WATCH_SECONDS = 30 * 86_400;

/** What joining a group adds to a member's bill. */
export const GROUP_DUES = { minor: 1000, currency: CURRENCY };

export function minutesFromNow(minutes: number): Date {
  return new Date(Date.now() + minutes * 60_000);
}
