import { failure, fields, type Failure, type ToolContext } from 'surehand';
import type { StoredDocument } from 'surehand/store';
import * as z from 'zod';
import { charge } from './charge.js';
import { accounts, authorizations, payments, type Account, type Authorization } from './ledger.js';

const authorizationResult = z.object({ IdKey: fields.idKey('Authorization') });

export interface Chargeable {
  account: StoredDocument<Account>;
  authorization: StoredDocument<Authorization>;
}

/** The authorized account, if it may be charged now. Its pending payment is reconciled first. */
export async function checkAccount(context: ToolContext): Promise<Chargeable | Failure> {
  let found = await readAuthorized(context);
  const pendingId = found?.account.data.pendingPaymentId;
  if (pendingId) {
    const pending = await payments.get(pendingId);
    if (pending) await charge.reconcile(pending, context);
    found = await readAuthorized(context);
  }
  if (!found) return authorizeAgain('There is no authorization for this payment.');

  const { active, pendingPaymentId, lockedUntil } = found.account.data;
  const { state, expiresAt } = found.authorization.data;
  if (!active) return failure('account_inactive', 'That billing account is closed.');
  if (pendingPaymentId || state === 'reserved') return paymentPending();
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
  return found;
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
}: ToolContext): Promise<Chargeable | undefined> {
  const id = authorizationResult.safeParse(prerequisites.processAuthorization).data?.IdKey;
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
