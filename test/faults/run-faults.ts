import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { accounts, newAccount, payments } from '../../functions/payments/ledger.js';
import type { Store } from '../../shared/store/index.js';
import { collectReceipts } from './collect-receipts.js';
import { createKiller } from './create-killer.js';
import { createVisitor, payClosedPages } from './create-visitor.js';
import { drivePayments } from './drive-payments.js';
import { Journal } from './journal.js';
import { openStack } from './open-stack.js';
import { planPayments, type PaymentPlan } from './plan-payments.js';
import { readAll } from './read-all.js';
import { startUnrulyModel } from './start-unruly-model.js';

const CONCURRENCY = 8;

/**
 * Drives the built reference app through the faults and the sweep, and gives what an audit needs.
 * It uses the embedded store, unless it is given an empty Firestore emulator.
 */
export async function runFaults(options: { count: number; seed: number; emulatorHost?: string }) {
  const { count, seed, emulatorHost } = options;
  const plans = planPayments(count, seed);
  const journal = new Journal();
  const model = await startUnrulyModel(plans, journal);
  const { stack, store } = await openStack({ modelUrl: model.url, emulatorHost });
  try {
    await openAccounts(store, plans);
    await drivePayments(plans, {
      agentUrls: [`${stack.url}/agent`],
      journal,
      concurrency: CONCURRENCY,
      killDuring: createKiller(stack.url, store, journal),
      visitPage: createVisitor(store, journal),
    });
    await sweep(stack.url, store, journal);
    await payClosedPages(store, journal);
    await collectReceipts(`${stack.url}/agent`, store, journal);
  } finally {
    await stack.stop();
    await model.close();
  }
  const log = readFileSync(join(stack.data, 'functions.log'), 'utf8');
  for (const line of log.trimEnd().split('\n')) journal.search('log lines', line);
  return { store, journal };
}

export async function openAccounts(store: Store, plans: PaymentPlan[]) {
  const owners = new Map(plans.map(({ billingId, userId }) => [billingId, userId]));
  for (const [id, userId] of owners) await store.commit([accounts.create(id, newAccount(userId))]);
}

export async function sweep(stackUrl: string, store: Store, journal: Journal) {
  const pending = (await readAll(store, payments)).filter(({ data }) => data.status === 'pending');
  journal.count('ledger: pending before the sweep', pending.length);
  // Every conversation has ended, so what is left is a killed process's grace, or a link's hour.
  for (const { id } of pending.filter(({ data }) => data.reconcileAfter > new Date())) {
    await store.commit([payments.update(id, { reconcileAfter: new Date(0) })]);
  }
  const response = await fetch(`${stackUrl}/tools/processPayment/sweep`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: '{}',
  });
  const answer = await response.text();
  if (!response.ok) throw new Error(`The sweep answered ${response.status}: ${answer}`);
}
