import { isDecline } from '../../functions/payments/declines.js';
import { sandboxCharges } from '../../functions/payments/gateways/sandbox-gateway.js';
import { accounts, authorizations, payments } from '../../functions/payments/ledger.js';
import { openDatabase } from '../../shared/agent/storage/database.js';
import type { Store } from '../../shared/store/store.js';
import { findLeaks } from './find-leaks.js';
import type { Journal } from './journal.js';
import { readAll } from './read-all.js';

/** Holds the gateway's books, the ledger and the clients' journal against each other. */
export async function auditPayments(store: Store, journal: Journal) {
  const ledger = await readAll(store, payments);
  const paid = ledger.filter(({ data }) => data.status === 'succeeded');
  const books = await readAll(store, sandboxCharges);
  const charges = books.filter(({ data }) => data.outcome.status === 'succeeded');
  const byReference = new Map(ledger.map(({ data }) => [data.reference, data]));
  const chargedAmounts = new Map(charges.map(({ id, data }) => [id, data.amount.minor]));

  const unequal = paid
    .filter(({ data }) => chargedAmounts.get(data.reference ?? '') !== data.amount.minor)
    .map(({ id }) => `payment ${id} has no charge of its amount`);
  const allAccounts = await readAll(store, accounts);
  // A payer's account opens at 0.
  const wrongBalances = allAccounts
    .filter(({ data }) => data.userId.startsWith('payer-'))
    .filter(
      ({ id, data }) =>
        data.balance !== -sumAmounts(paid.filter((one) => one.data.billingId === id)),
    )
    .map(({ id }) => `account ${id}`);
  const doubled: string[] = [];
  const unapproved: string[] = [];
  const unspent = [...journal.approvals.values()];
  const seenAmounts = new Set<number>();
  for (const { id, data } of charges) {
    const { minor } = data.amount;
    const payment = byReference.get(id);
    if (payment?.status !== 'succeeded') unequal.push(`charge ${id} is not paid in the ledger`);
    if (seenAmounts.has(minor)) doubled.push(`charge ${id}`);
    seenAmounts.add(minor);
    const lastFour = payment?.card?.lastFour;
    if (!takeOne(unspent, { minor, billingId: payment?.billingId, lastFour })) {
      unapproved.push(`charge ${id}`);
    }
  }

  const unclaimed = paid.map(({ data }) => ({
    billingId: data.billingId,
    minor: data.amount.minor,
  }));
  const lost = [
    ...[...journal.successes]
      .filter(([, success]) => !takeOne(unclaimed, success))
      .map(([key]) => `success ${key} is not in the ledger`),
    ...ledger.filter(({ data }) => data.status === 'pending').map(({ id }) => `${id} is pending`),
    ...allAccounts
      .filter(({ data }) => data.pendingPaymentId)
      .map(({ id }) => `account ${id} is still held`),
  ];

  const { store: _, ...agentCollections } = openDatabase(store);
  const collections = [payments, accounts, authorizations, sandboxCharges];
  const leaks = [...journal.leaks];
  let documents = 0;
  for (const collection of [...collections, ...Object.values(agentCollections)]) {
    for (const { id, data } of await readAll<object>(store, collection)) {
      documents++;
      leaks.push(...findLeaks(`${collection.name}/${id}`, { id, data }));
    }
  }

  const figures = {
    approvals: journal.approvals.size,
    'gateway: charges': charges.length,
    'gateway: cents': sumAmounts(charges),
    'gateway: timeouts': charges.filter(({ data }) => data.behaviour === 'time_out_after_charging')
      .length,
    'gateway: paid links': charges.filter(({ data }) => data.behaviour === 'link').length,
    'gateway: passed challenges': charges.filter(
      ({ data }) => data.behaviour === 'authentication_required',
    ).length,
    'gateway: declined cards': books.filter(
      ({ data: { outcome } }) => outcome.status === 'failed' && isDecline(outcome.reason),
    ).length,
    'ledger: paid': paid.length,
    'ledger: cents': sumAmounts(paid),
    'ledger: abandoned': ledger.filter(({ data }) => data.reason === 'abandoned').length,
    'ledger: cancelled': ledger.filter(({ data }) => data.reason === 'cancelled').length,
    'ledger: expired': ledger.filter(({ data }) => data.reason === 'expired').length,
    'ledger: replaced': ledger.filter(({ data }) => data.reason === 'replaced').length,
    'successes that clients saw': journal.successes.size,
    'searched: documents': documents,
  };
  const { wrongAnswers } = journal;
  return {
    figures,
    violations: { unequal, wrongBalances, doubled, unapproved, lost, leaks, wrongAnswers },
  };
}

function takeOne<Item extends object>(items: Item[], wanted: Partial<Item>) {
  const fields = Object.keys(wanted) as (keyof Item)[];
  const index = items.findIndex((item) => fields.every((field) => item[field] === wanted[field]));
  return index >= 0 && items.splice(index, 1).length > 0;
}

function sumAmounts(documents: { data: { amount: { minor: number } } }[]) {
  return documents.reduce((sum, { data }) => sum + data.amount.minor, 0);
}
