import type { HandlerContext, Outcome } from 'surehand';
import {
  commit,
  defineCollection,
  type SideEffectState,
  type StoredDocument,
} from 'surehand/store';
import { documentId } from '../document-id.js';
import { findGateway } from '../gateways/find-gateway.js';
import type { RefundStatus } from '../gateways/gateway.js';
import type { Payment, Refund } from '../ledger.js';
import { minutesFromNow, REFUND_WATCH_SECONDS } from '../settings.js';
import { bookRefund } from './book-refund.js';
import { reportRefund } from './report-refund.js';

// Stored data: a refund that was begun without steps has a document, and is followed from here. None is sent.

type Stored = Refund & SideEffectState & { paymentReference: string };

// It was sent only in its first 10 minutes.
const GIVE_UP_MINUTES = 60;
const FAILED = { status: 'failed', reason: 'not_delivered' } as const;

const refunds = defineCollection<Stored>({
  name: 'refunds',
  formatVersion: 1,
  unindexed: ['reconcileAfter'],
});

export async function recoverEarlierRefund(context: HandlerContext): Promise<Outcome | undefined> {
  const stored = await refunds.get(documentId(context));
  const found = stored && (await follow(stored, context));
  return found && reportRefund(stored.data, context.locale)(found);
}

/** Gives whether the payment has any. */
export async function followEarlierRefunds(
  { refunds: shares = [] }: Payment,
  context: HandlerContext,
): Promise<boolean> {
  const all = shares.length > 0 ? await refunds.getMany(shares.map(({ id }) => id)) : [];
  const warn = (error: unknown): void =>
    context.log.warn('A refund could not be looked up', { error });
  await Promise.all(all.map(async (stored) => stored && follow(stored, context).catch(warn)));
  return all.some(Boolean);
}

async function follow(
  stored: StoredDocument<Stored>,
  { log }: HandlerContext,
): Promise<RefundStatus | undefined> {
  const { id, data } = stored;
  const isOlder = (minutes: number): boolean => data.createdAt <= minutesFromNow(-minutes);
  if (data.status === 'failed') return FAILED;
  if (data.status === 'succeeded' && isOlder(REFUND_WATCH_SECONDS / 60))
    return { status: 'succeeded' };
  const isLost = data.status === 'pending' && !data.waitingUntil && isOlder(GIVE_UP_MINUTES);
  const found =
    (await findGateway(data.gateway, log).findRefund(id, data.paymentReference)) ??
    (isLost ? FAILED : undefined);
  if (!found || found.status === 'accepted' || found.status === data.status) return found;
  await bookRefund(id, data, found.status);
  await commit([refunds.update(stored, found)]);
  return found;
}
