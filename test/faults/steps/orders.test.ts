import { beforeAll, expect, test } from 'vitest';
import { auditOrders } from './audit-orders.js';
import { runOrders } from './run-orders.js';

let run: Awaited<ReturnType<typeof runOrders>>;

// Longer than the run's own patience, so that the audit gets to name what is stuck.
beforeAll(async () => {
  run = await runOrders({ count: 30, seed: 1, hurries: true });
}, 480_000);

test('under kills, every action is done once or not at all, and its user is told which', () => {
  expect(Object.values(auditOrders(run.evidence).violations).flat()).toEqual([]);
  expect(run.journal.wrongAnswers).toEqual([]);
});

test.each([
  'actions: done',
  'actions: undone',
  'kills: agent',
  'kills: placeOrder',
  'kills: moments during a step or undo',
  'service: refused',
  'service: 500 before applying',
  'service: 500 after applying',
  'service: dropped before applying',
  'service: dropped after applying',
  'service: applied late',
])('the run really had "%s"', (name) => {
  const counts: Record<string, number> = {
    ...run.journal.counts,
    ...auditOrders(run.evidence).figures,
  };
  expect(counts[name]).toBeGreaterThan(0);
});
