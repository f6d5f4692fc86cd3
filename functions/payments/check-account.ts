import { failure, fields, type Failure, type HandlerContext } from 'surehand';
import type { StoredDocument } from 'surehand/store';
import { charge } from './charge.js';
import {
  accounts,
  authorizations,
  payments,
  type Account,
  type Authorization,
  type Payment,
} from './ledger.js';

const authorizationKey = fields.idKey('Authorization');

export type AuthorizedContext = HandlerContext<{ processAuthorization: { IdKey: string } }>;

export interface Chargeable {
  account: StoredDocument<Account>;
  authorization: StoredDocument<Authorization>;
  /** A link or a challenge that is still open. It must be closed before another payment begins. */
  waiting?: StoredDocument<Payment>;
}

/** The authorized account, if it may be charged now. It looks a pending payment up, and closes no link. */
export async function checkAccount(
  billingId: string | undefined,
  context: AuthorizedContext,
): Promise<Chargeable | Failure> {
  let found = await readAuthorized(context);
  if (found && billingId && billingId !== found.account.id)
    return authorizeAgain(
      `The authorization is for ${found.account.id}, and not for ${billingId}.`,
    );
  const pendingId = found?.account.data.pendingPaymentId;
  let pending = pendingId ? await payments.get(pendingId) : undefined;
  if (pending) {
    if (!isDueToClose(pending.data)) pending = await charge.reconcile(pending, context);
    found = await readAuthorized(context);
  }
  if (!found) return authorizeAgain('There is no authorization for this payment.');

  const { active, pendingPaymentId, lockedUntil } = found.account.data;
  const { state, expiresAt } = found.authorization.data;
  if (!active) return failure('account_inactive', 'That billing account is closed.');
  const waiting = pending?.id === pendingPaymentId && pending.data.waitingUrl ? pending : undefined;
  if (!waiting && (pendingPaymentId || state === 'reserved')) return paymentPending();
  // Whoever asked for this payment may not have known that the link had been paid.
  if (found.account.data.paidOnPages !== found.authorization.data.paidOnPages) return alreadyPaid();
  if (lockedUntil && lockedUntil > new Date()) {
    const minutes = Math.ceil((lockedUntil.getTime() - Date.now()) / 60_000);
    return failure(
      'payments_locked',
      `After repeated declines, this account cannot be charged for ${minutes} minutes.`,
    );
  }
  if (state === 'used')
    return authorizeAgain('An earlier payment succeeded, and used the authorization.');
  if (expiresAt <= new Date()) return authorizeAgain('The authorization has expired.');
  return { ...found, waiting };
}

function isDueToClose({ waitingUrl, reconcileAfter }: Payment): boolean {
  return Boolean(waitingUrl) && reconcileAfter <= new Date();
}

export function alreadyPaid(): Failure {
  const message =
    'An earlier payment to this account was completed at its link, so this one was not made.';
  return failure('already_paid', message, {
    instructions: [
      'Tell the user. Call processAuthorization again only if they want to make another payment.',
    ],
  });
}

export function paymentPending(): Failure {
  const message = 'Another payment to this account is not settled yet, so this one was not made.';
  return failure('payment_pending', message, {
    instructions: ['Offer to check it with listPayments in a minute.'],
  });
}

async function readAuthorized({
  prerequisites,
  userId,
}: AuthorizedContext): Promise<Chargeable | undefined> {
  const id = authorizationKey.safeParse(prerequisites.processAuthorization.IdKey).data;
  const authorization = id === undefined ? undefined : await authorizations.get(id);
  if (authorization?.data.userId !== userId) return undefined;
  const account = await accounts.get(authorization.data.billingId);
  return account?.data.userId === userId ? { account, authorization } : undefined;
}

function authorizeAgain(why: string): Failure {
  return failure(
    'prerequisite_missing',
    `${why} Call processAuthorization first, if the user wants to pay.`,
  );
}
