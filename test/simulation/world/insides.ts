// All that the world and its checks know of the engine beyond its public behaviour.
import { idempotencyKeyOf } from '../../../shared/agent/actions/action.js';

const EVERYTHING = { limit: 500 };

/** What tells a session from an earlier one under the same key, if this write begins one. */
export function readNewSession({ operation, collection, data }) {
  return operation === 'create' && collection === 'surehandSessions' ? data.nonce : undefined;
}

export function keyOfReceipt({ nonce }, { id }) {
  const [step, index] = id.split('.').map(Number);
  return idempotencyKeyOf(nonce, { step, index });
}

export function isConfirmationOf(ticket: string, confirmationId: string) {
  return ticket.slice(0, 32) === confirmationId.slice(0, 32);
}

/** The confirmation that a commit notes as sent, just before the response goes out. */
export function readSentNote(writes) {
  return writes.length === 1 ? writes[0].data?.sent?.confirmationId : undefined;
}

/** What a request asks of a handler whose steps have begun: `{ step, part, verb }`. */
export function readOrder({ journal }) {
  return journal?.order;
}

/** The keys of the actions that a commit records as partly done. */
export function listPartlyDone(writes) {
  return writes
    .filter(
      ({ collection, data }) =>
        collection === 'surehandAudit' && data.record.includes('"partly_done"'),
    )
    .map(({ data }) => JSON.parse(data.record).idempotencyKey);
}

/** What the store still holds for actions. */
export async function readLeftovers(store) {
  const read = async (name) => (await store.query(name, EVERYTHING)).map(({ data }) => data);
  const budgets = (await read('surehandSpending')).flatMap(({ budgets }) =>
    Object.values(JSON.parse(budgets)),
  );
  return {
    actions: (await read('surehandOpenCalls')).length,
    locks: (await read('surehandLocks')).filter(({ expiresAt }) => expiresAt > Date.now()).length,
    amounts: budgets.flatMap(({ spends }) => spends.map(({ amount }) => amount)),
  };
}
