import type { Money } from 'surehand';
import { commit, ConflictError, defineCollection, type StoredDocument } from 'surehand/store';
import { CHALLENGE_MINUTES, minutesFromNow } from '../settings.js';
import { findPageUrl } from './find-page-url.js';
import type { ChargeStatus, Created, Gateway } from './gateway.js';
import { findBehaviour, findTestNumber, toOutcome, type Behaviour } from './sandbox-cards.js';

const NOTIFY_TIMEOUT_MS = 2000;

export interface SandboxCharge {
  amount: Money;
  /** For a link, the card that is typed on its page decides. */
  behaviour: Behaviour | 'link';
  outcome: ChargeStatus;
  description?: string;
  ticket?: string;
  refunds?: { key: string; minor: number }[];
}

/** The sandbox's own books, apart from the ledger. They hold no card. */
export const sandboxCharges = defineCollection<SandboxCharge>({
  name: 'sandboxCharges',
  formatVersion: 1,
});

/** A gateway that moves no money. */
export const sandboxGateway: Gateway = {
  describe(paymentMethodId) {
    const number = findTestNumber(paymentMethodId);
    return Promise.resolve(
      number ? { card: { brand: 'Visa', lastFour: number.slice(-4) } } : undefined,
    );
  },

  create(key, amount, method, ticket) {
    const behaviour = findBehaviour('card' in method ? method.card.number : method.paymentMethodId);
    return record(toReference(key), { amount, behaviour, ticket, outcome: { status: 'pending' } });
  },

  async createLink(key, { expiresAt, ...link }) {
    const reference = toReference(key);
    const outcome = waitOnPage(reference, expiresAt);
    if (!outcome) return { status: 'failed', reason: 'gateway_refused' };
    return record(reference, { ...link, behaviour: 'link', outcome });
  },

  async confirm(_key, reference) {
    const { behaviour, outcome: current } = (await readCharge(reference)).data;
    if (behaviour === 'link') return current;
    const challenge =
      behaviour === 'authentication_required'
        ? waitOnPage(reference, minutesFromNow(CHALLENGE_MINUTES))
        : undefined;
    const outcome = await advance(reference, ['pending'], challenge ?? toOutcome(behaviour));
    if (behaviour === 'time_out_after_charging') throw new Error('The sandbox timed out.');
    return outcome;
  },

  lookUp: async (reference) => (await readCharge(reference)).data.outcome,

  async cancel(reference, reason = 'abandoned') {
    const before = (await readCharge(reference)).data.outcome;
    const cancelled = { status: 'failed', reason } as const;
    const outcome = await advance(reference, ['pending', 'waiting'], cancelled);
    if (before.status === 'waiting') await notify(before.url);
    return outcome;
  },

  async refund(key, reference, { minor }) {
    for (;;) {
      const charge = await readCharge(reference);
      const { amount, behaviour, outcome, refunds = [] } = charge.data;
      if (refunds.some((refund) => refund.key === key)) {
        if (behaviour === 'time_out_after_charging') throw new Error('The sandbox timed out.');
        return { status: 'succeeded' };
      }
      const total = refunds.reduce((sum, refund) => sum + refund.minor, minor);
      if (outcome.status !== 'succeeded' || total > amount.minor)
        return { status: 'failed', reason: 'refused' };
      const changes = { refunds: [...refunds, { key, minor }] };
      await commit([sandboxCharges.update(charge, changes)]).catch(ignoreConflict);
    }
  },

  async findRefund(key, reference) {
    const { refunds = [] } = (await readCharge(reference)).data;
    return refunds.some((refund) => refund.key === key) ? { status: 'succeeded' } : undefined;
  },
};

/** Moves a charge on if it stands as `from` says, and gives how it stands then. */
export async function advance(
  reference: string,
  from: ChargeStatus['status'][],
  outcome: ChargeStatus,
): Promise<ChargeStatus> {
  for (;;) {
    const charge = await readCharge(reference);
    if (!from.includes(charge.data.outcome.status)) return charge.data.outcome;
    await commit([sandboxCharges.update(charge, { outcome })]).catch(ignoreConflict);
  }
}

function toReference(key: string): string {
  return `sandbox_${key}`;
}

function waitOnPage(reference: string, until: Date): ChargeStatus | undefined {
  const page = findPageUrl('sandbox');
  return page ? { status: 'waiting', until, url: `${page}?payment=${reference}` } : undefined;
}

/** The sandbox's webhook: the page of a payment that has ended wakes its ticket. It may be lost. */
async function notify(url: string): Promise<void> {
  const signal = AbortSignal.timeout(NOTIFY_TIMEOUT_MS);
  await fetch(url, { method: 'HEAD', signal }).catch(() => undefined);
}

async function record(reference: string, charge: SandboxCharge): Promise<Created> {
  await commit([sandboxCharges.create(reference, charge)]).catch(ignoreConflict);
  return { reference };
}

async function readCharge(reference: string): Promise<StoredDocument<SandboxCharge>> {
  const charge = await sandboxCharges.get(reference);
  if (!charge) throw new Error(`The sandbox has no payment ${reference}.`);
  return charge;
}

function ignoreConflict(error: unknown): void {
  if (!(error instanceof ConflictError)) throw error;
}
