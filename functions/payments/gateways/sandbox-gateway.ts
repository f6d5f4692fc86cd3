import type { Money } from 'surehand';
import { commit, ConflictError, defineCollection } from 'surehand/store';
import type { Decline } from '../declines.js';
import type { ChargeStatus, Gateway } from './gateway.js';

type Behaviour = 'succeed' | 'time_out_after_charging' | Decline;

/** All but the last are Stripe's test cards. Any other number succeeds. */
const TEST_CARDS: [number: string, paymentMethodId: string, behaviour: Behaviour][] = [
  ['4242424242424242', 'pm_card_visa', 'succeed'],
  ['4000000000000002', 'pm_card_visa_chargeDeclined', 'generic_decline'],
  ['4000000000009995', 'pm_card_visa_chargeDeclinedInsufficientFunds', 'insufficient_funds'],
  ['4000000000009987', 'pm_card_visa_chargeDeclinedLostCard', 'generic_decline'],
  ['4000000000000069', 'pm_card_chargeDeclinedExpiredCard', 'expired_card'],
  ['4000000000000127', 'pm_card_chargeDeclinedIncorrectCvc', 'incorrect_cvc'],
  ['4000002760003184', 'pm_card_authenticationRequired', 'authentication_required'],
  ['4000002500003155', 'pm_card_authenticationRequiredOnSetup', 'authentication_required'],
  ['4000000000005043', 'pm_card_timeoutAfterCharge', 'time_out_after_charging'],
];

/** The sandbox's own books, apart from the ledger. They hold no card. */
export const sandboxCharges = defineCollection<{
  amount: Money;
  behaviour: Behaviour;
  outcome: ChargeStatus;
}>({
  name: 'sandboxCharges',
  formatVersion: 1,
});

/** A gateway that moves no money. */
export const sandboxGateway: Gateway = {
  describe(paymentMethodId) {
    const [number] = TEST_CARDS.find(([, id]) => id === paymentMethodId) ?? [];
    return Promise.resolve(number ? { brand: 'Visa', lastFour: number.slice(-4) } : undefined);
  },

  async create(key, amount, method) {
    const given = 'card' in method ? method.card.number : method.paymentMethodId;
    const behaviour =
      TEST_CARDS.find(([number, id]) => given === number || given === id)?.[2] ?? 'succeed';
    const reference = `sandbox_${key}`;
    await commit([
      sandboxCharges.create(reference, { amount, behaviour, outcome: { status: 'pending' } }),
    ]).catch(ignoreConflict);
    return { reference };
  },

  async confirm(_key, reference) {
    const { behaviour } = (await readCharge(reference)).data;
    const charges = behaviour === 'succeed' || behaviour === 'time_out_after_charging';
    const outcome = await end(
      reference,
      charges ? { status: 'succeeded' } : { status: 'failed', reason: behaviour },
    );
    if (behaviour === 'time_out_after_charging') throw new Error('The sandbox timed out.');
    return outcome;
  },

  lookUp: async (reference) => (await readCharge(reference)).data.outcome,
  cancel: (reference) => end(reference, { status: 'failed', reason: 'abandoned' }),
};

/** The first outcome stands. */
async function end(reference: string, outcome: ChargeStatus): Promise<ChargeStatus> {
  for (;;) {
    const charge = await readCharge(reference);
    if (charge.data.outcome.status !== 'pending') return charge.data.outcome;
    await commit([sandboxCharges.update(charge, { outcome })]).catch(ignoreConflict);
  }
}

async function readCharge(
  reference: string,
): Promise<NonNullable<Awaited<ReturnType<typeof sandboxCharges.get>>>> {
  const charge = await sandboxCharges.get(reference);
  if (!charge) throw new Error(`The sandbox has no payment ${reference}.`);
  return charge;
}

function ignoreConflict(error: unknown): void {
  if (!(error instanceof ConflictError)) throw error;
}
