import type { FailureReason } from '../declines.js';

type Sentence<Name extends string> = (values: Record<Name, string>) => string;

/** Everything that the tools show a person, in one language. */
export interface Wording {
  card: Sentence<'brand' | 'lastFour'>;
  sandboxSummary: string;
  payment: {
    summary: Sentence<'amount' | 'card' | 'account'>;
    repeatWarning: string;
    paid: Sentence<'amount' | 'card' | 'account'>;
    failed: Sentence<'amount' | 'card' | 'account'>;
    challenged: Sentence<'amount' | 'card' | 'account'>;
    unknown: Sentence<'amount' | 'card' | 'account'>;
    bankLabel: string;
    nothingCharged: string;
    sandbox: string;
  };
  paymentFailures: Record<FailureReason, string>;
  link: {
    label: Sentence<'amount'>;
    ready: Sentence<'amount' | 'account'>;
    notReady: Sentence<'amount' | 'account'>;
    paid: Sentence<'amount' | 'account'>;
    expired: Sentence<'amount' | 'account'>;
    replaced: Sentence<'amount' | 'account'>;
    cancelled: Sentence<'amount' | 'account'>;
    failed: Sentence<'amount' | 'account'>;
  };
  refund: {
    /** `how` is `withCard` or `byLink`, and `to` is `toCard` or `toLinkCard`. */
    summary: Sentence<'amount' | 'paid' | 'how' | 'account' | 'day'>;
    withCard: Sentence<'card'>;
    byLink: string;
    toCard: Sentence<'card'>;
    toLinkCard: string;
    refunded: Sentence<'amount' | 'to' | 'account'>;
    failed: Sentence<'amount' | 'to' | 'account'>;
    underWay: Sentence<'amount' | 'to' | 'account'>;
    nothingRefunded: string;
    sandbox: string;
  };
  join: Record<'summary' | 'joined', Sentence<'group' | 'amount' | 'account'>>;
  verification: {
    subject: string;
    body: Sentence<'code' | 'minutes'>;
    sent: Sentence<'email'>;
    verified: string;
  };
  refundFailures: Record<'refused' | 'not_delivered', string>;
}
