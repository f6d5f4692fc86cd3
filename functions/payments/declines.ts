import { failure, type Failure } from 'surehand';
import { english } from './wording/english.js';
import type { Wording } from './wording/wording.js';

const ANOTHER_CARD = 'Ask for another card. Keep the account and the amount.';
const NEW_PAYMENT_METHOD =
  'One attempt spends a paymentMethodId, unless the card is saved. Ask the user to enter a card in the payment form again, and pass the new one.';

/** What the model should do next, by the reason why a card was not charged. */
const DECLINES = {
  generic_decline: ANOTHER_CARD,
  insufficient_funds: ANOTHER_CARD,
  expired_card: ANOTHER_CARD,
  incorrect_cvc: 'Ask for the code again. Keep everything else.',
  authentication_required: ANOTHER_CARD,
} as const;

/** These are no fault of the card's, and do not count towards a lock. */
const OTHER_FAILURES = {
  abandoned: 'Offer to try again.',
  cancelled: 'Do not offer it again.',
  card_number_refused:
    'Offer a payment link, or ask the user to enter the card in the payment form and pass its paymentMethodId.',
  expired: 'Offer to try again.',
  replaced: 'Do not offer it again. This says nothing of how the newer payment ended.',
  payment_method_spent: NEW_PAYMENT_METHOD,
  gateway_refused: 'Tell the user to try later.',
} as const;

const FAILURES = { ...DECLINES, ...OTHER_FAILURES };

export type Decline = keyof typeof DECLINES;
export type FailureReason = keyof typeof FAILURES;

export function isDecline(reason: string | null | undefined): reason is Decline {
  return Object.hasOwn(DECLINES, reason ?? '');
}

/** Why nothing was charged, in words that suit the person as well as the model. */
export function describeFailure(reason: string | null, words: Wording = english): string {
  const why = words.paymentFailures[reason as FailureReason];
  // It is told after the payment that replaced it, which may well have been charged.
  return reason === 'replaced' ? why : `${why} ${words.payment.nothingCharged}`;
}

export function explainFailure(
  reason: string | null,
  { receipt, spendsMethod }: { receipt?: string; spendsMethod?: boolean } = {},
): Failure {
  const next =
    spendsMethod && isDecline(reason) ? NEW_PAYMENT_METHOD : FAILURES[reason as FailureReason];
  const code = isDecline(reason) ? 'card_declined' : 'payment_failed';
  return failure(code, describeFailure(reason), { instructions: [next], receipt });
}
