import type { InboxItem } from '../../../shared/api/staff-api.js';
import type { Order } from './drive-orders.js';
import { describeDone, STEPS, type Effect } from './functions/terms.js';

export interface Evidence {
  orders: Order[];
  /** The service's own. They alone say what has happened. */
  books: Effect[];
  inbox: Pick<InboxItem, 'kind' | 'userId' | 'stuck'>[];
  /** The sessions whose action the agent had not finished when patience ran out. */
  unfinished: string[];
}

const APPROVERS = { nobody: [], user: ['user'], staff: ['user', 'staff'] } as const;
const TRUE_STATUSES = {
  done: ['done'],
  undone: ['not_done'],
  'never begun': ['not_done'],
  'half done': ['partly_done', 'unknown'],
};

function readState(made: Effect[], undos: Effect[]) {
  if (made.length + undos.length === 0) return 'never begun';
  if (undos.length === 0 && STEPS.every((name) => made.some(({ step }) => step === name)))
    return 'done';
  const isUndone =
    made.every(({ id }) => undos.some(({ undoes }) => undoes === id)) &&
    undos.every(({ undoes }) => made.some(({ id }) => id === undoes));
  return isUndone ? 'undone' : 'half done';
}

/** Holds what each user and staff were told against the service's books. */
export function auditOrders({ orders, books, inbox, unfinished }: Evidence) {
  const figures = {
    'actions: done': 0,
    'actions: undone': 0,
    'actions: never begun': 0,
    'actions: half done': 0,
    'service: effects': books.length,
  };
  const violations = {
    doubled: [] as string[],
    halfDoneInSilence: [] as string[],
    falseReceipts: [] as string[],
    missingReceipts: [] as string[],
    unapproved: [] as string[],
    stuck: [] as string[],
  };

  for (const { id, needs, sessionId, wasAsked, approvedBy, receipt } of orders) {
    const effects = books.filter(({ order }) => order === id);
    const made = effects.filter(({ undoes }) => !undoes);
    const undos = effects.filter(({ undoes }) => undoes);
    const state = readState(made, undos);
    const item = inbox.find(({ userId }) => userId === id);
    const names = effects.map(({ step, undoes }) => (undoes ? `undo ${step}` : step));
    const found: Record<keyof typeof violations, unknown> = {
      doubled: new Set(names).size < names.length,
      halfDoneInSilence: state === 'half done' && item?.kind !== 'stuck',
      falseReceipts:
        receipt &&
        (!TRUE_STATUSES[state].includes(receipt.status) ||
          (state === 'done' && receipt.text !== describeDone(made))),
      // A request that was cut off before it asked or did anything is owed none.
      missingReceipts: !receipt && (state !== 'never begun' || wasAsked),
      unapproved: effects.length > 0 && APPROVERS[needs].some((who) => !approvedBy.includes(who)),
      stuck: item ?? unfinished.includes(sessionId!),
    };

    figures[`actions: ${state}`]++;
    const told = receipt ? `${receipt.status}, "${receipt.text}"` : 'nothing';
    const waits = item ? ` Inbox: ${item.stuck?.reason ?? item.kind}.` : '';
    for (const name of Object.keys(found) as (keyof typeof found)[]) {
      if (found[name]) violations[name].push(`${id} is ${state} [${names}]. Told ${told}.${waits}`);
    }
  }
  return { figures, violations };
}
