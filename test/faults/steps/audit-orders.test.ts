import { expect, test } from 'vitest';
import { auditOrders, type Evidence } from './audit-orders.js';
import type { Order } from './drive-orders.js';
import { describeDone, STEPS, type Effect } from './functions/terms.js';

const made: Effect[] = STEPS.map((step) => ({ id: step, order: 'A', step, reference: step }));
const [hold, charge] = made as [Effect, Effect];
const undo = (effect: Effect) => ({ ...effect, id: `undo ${effect.id}`, undoes: effect.id });
const told = (status: NonNullable<Order['receipt']>['status'], text = describeDone(made)) => ({
  receipt: { id: '1.0', status, text },
});
const inbox: Evidence['inbox'] = [{ kind: 'stuck', userId: 'A' }];

function audit(books: Effect[], given: Partial<Order>, more?: Partial<Evidence>) {
  const usual = { id: 'A', sessionId: 'S', isDenied: false, leaves: false, approvedBy: [] };
  const orders: Order[] = [{ ...usual, needs: 'nobody', ...given }];
  return auditOrders({ orders, books, inbox: [], unfinished: [], ...more });
}

test.each([
  ['done', audit(made, told('done'))],
  ['undone', audit([hold, charge, undo(charge), undo(hold)], told('not_done'))],
  ['never begun', audit([], told('not_done'))],
  ['never begun', audit([], {})],
])('the audit passes an action that is %s', (state, { figures, violations }) => {
  expect(figures).toMatchObject({ [`actions: ${state}`]: 1 });
  expect(Object.values(violations).flat()).toEqual([]);
});

const again = { ...hold, id: 'again' };
const silent = ['halfDoneInSilence', 'falseReceipts'];

test.each([
  ['a doubled step', audit([...made, again], told('done')), ['doubled', 'falseReceipts']],
  ['a doubled undo', audit([hold, undo(hold), undo(hold)], told('not_done')), ['doubled']],
  ['a half that is called done', audit([hold, charge], told('done')), silent],
  ['a half that is called undone', audit([hold, charge, undo(charge)], told('not_done')), silent],
  ['an undo of nothing', audit([undo(hold)], told('not_done')), silent],
  ['a half that staff never see', audit([hold], told('partly_done')), ['halfDoneInSilence']],
  ['a half that staff see', audit([hold], told('partly_done'), { inbox }), ['stuck']],
  ['an action that never ends', audit([], {}, { unfinished: ['S'] }), ['stuck']],
  ['"done" for nothing', audit([], told('done')), ['falseReceipts']],
  ['"not done" for all', audit(made, told('not_done')), ['falseReceipts']],
  ['a doubt as the last word', audit(made, told('unknown')), ['falseReceipts']],
  ['a receipt for other effects', audit(made, told('done', 'Placed as E9.')), ['falseReceipts']],
  ['effects without a receipt', audit(made, {}), ['missingReceipts']],
  ['a question without a receipt', audit([], { wasAsked: true }), ['missingReceipts']],
  [
    'effects that staff have not approved',
    audit(made, { ...told('done'), needs: 'staff', approvedBy: ['user'] }),
    ['unapproved'],
  ],
])('the audit catches %s', (_, { violations }, expected) => {
  const found = Object.entries(violations).filter(([, cases]) => cases.length > 0);
  expect(found.map(([name]) => name)).toEqual(expected);
});
