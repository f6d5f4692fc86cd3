import { setImmediate as yieldTurn } from 'node:timers/promises';
import { accounts } from '../../functions/payments/ledger.js';
import { openDatabase } from '../../shared/agent/storage/database.js';
import { ConflictError, type Store } from '../../shared/store/store.js';
import type { Journal } from './journal.js';
import { findProcesses, killProcesses } from './kill-processes.js';
import type { PaymentPlan } from './plan-payments.js';

export type Killer = ReturnType<typeof createKiller>;

/** Kills a stack's functions as soon as an approval has put a payment on record. */
export function createKiller(stackUrl: string, store: Store, journal: Journal) {
  const { sessions } = openDatabase(store);
  let previous: Promise<unknown> = Promise.resolve();

  const isPaying = async (billingId: string) =>
    Boolean((await accounts.in(store).get(billingId))?.data.pendingPaymentId);

  // Read before a new agent can start, and written by revision, so no live lease is cut short.
  async function endLeases() {
    for (const session of await sessions.getMany([...journal.sessionsInUse])) {
      if (!session?.data.leaseUntil) continue;
      journal.count('kills: turns cut off');
      await store.commit([sessions.update(session, { leaseUntil: new Date(0) })]).catch((error) => {
        if (!(error instanceof ConflictError)) throw error;
      });
    }
  }

  return async function killDuring<Answer>(
    victim: NonNullable<PaymentPlan['kill']>,
    billingId: string,
    approve: () => Promise<Answer>,
  ) {
    // One at a time, so that a pid is never stale.
    const killed = previous.then(async () => {
      const victims = await findProcesses(
        stackUrl,
        victim === 'both' ? ['agent', 'processPayment'] : [victim],
      );
      let isAnswered = false;
      const answer = approve();
      const markAnswered = () => (isAnswered = true);
      answer.then(markAnswered, markAnswered);
      while (!isAnswered && !(await isPaying(billingId))) await yieldTurn();
      if (isAnswered) journal.count('kills: only after the answer', victims.length);
      await killProcesses(victims, journal);
      if (victim !== 'processPayment') await endLeases();
      if (victim !== 'agent' && (await isPaying(billingId))) {
        journal.count('kills: processPayment, with the payment still pending');
      }
      return { answer };
    });
    previous = killed.catch(() => {});
    return (await killed).answer;
  };
}
