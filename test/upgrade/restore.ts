import { backendAuth } from 'surehand/agent';
import { useTestStore } from 'surehand/testing';
import { expect, vi } from 'vitest';
import { call, outcomesOf } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';
import { startStaffed } from '../support/staff.js';
import { readFixture, SECRETS } from './fixture.js';
import { BUDGET, createShop } from './shop.js';

// By then the lease and the call's deadline of an instance that died have run out.
const DOWNTIME_MS = 60_000;

/** What can move a restored store on. Each must be enough without the other. */
export const CLOCKS = ['its old tasks', 'the sweep'];

/** Today's agent on a fixture's store, with the shop's tools unless `tools` are given. */
export async function restore(name, { clock = 'the sweep', tools, pagesUrl } = {}) {
  const fixture = readFixture(name, pagesUrl);
  const { held, seen } = fixture;
  stopClock();
  vi.setSystemTime(fixture.at.getTime() + DOWNTIME_MS);
  for (const [variable, value] of Object.entries(SECRETS)) vi.stubEnv(variable, value);
  const store = useTestStore();
  await store.commit(fixture.documents.map((document) => ({ ...document, operation: 'create' })));

  const shop = createShop(structuredClone(fixture.effects));
  const delivered = [];
  const [tool, ...others] = tools ?? shop.defineTools();
  const stack = await startStaffed({
    tool,
    tools: others,
    store,
    authenticate: backendAuth(),
    audit: { roles: ['staff'] },
    deliver: (delivery) => void delivered.push(delivery),
    ...fixture.options,
  });
  const { agent, model, sam, pass, wake } = stack;
  const session = agent.session(held.sessionId);
  if (clock === 'its old tasks')
    stack.tasks.push(...fixture.tasks.map(({ at, body }) => ({ at: +at, body: btoa(body) })));

  /** Gives the clock time to finish whatever can be finished. */
  async function settle() {
    if (clock === 'its old tasks') return pass(30_000);
    // The sweep takes only what is well overdue.
    skipTime(120_000);
    expect((await stack.sweep()).status).toBe(200);
    await pass(30_000);
  }

  const messages = async () => (await session.read()).messages;
  const receipts = async () => (await messages()).flatMap((message) => message.receipts ?? []);

  /** Asks to pay in another session, which shows what fits the budget and reserves nothing. */
  async function tryToPay(amount) {
    model.script.push(call('pay', { amount }));
    const turn = await (await agent.open()).send(`Pay ${amount}`);
    return turn.confirmation ? 'fits' : outcomesOf(turn)[0];
  }

  return {
    fixture,
    held,
    seen,
    agent,
    model,
    session,
    sam,
    shop,
    delivered,
    pass,
    wake,
    settle,
    messages,
    receipts,
    item: { id: held.itemId },
    approve: () => session.approve({ confirmation: { id: held.confirmationId } }),
    resend: ({ path, body, headers }) => agent.request('POST', path, body, headers),
    withdraw: (id) => agent.request('DELETE', `${session.path}/waiting/${id}`),
    newMessages: async () => (await session.read(`?after=${held.latestCursor}`)).messages,
    ranKeys: () => shop.runs.map(({ key }) => key),

    async expectBudgetUsed(amount) {
      expect(await tryToPay(BUDGET - amount)).toBe('fits');
      expect(await tryToPay(BUDGET - amount + 1)).toBe('over_budget');
    },

    /** The call has ended for the user: told once, under the receipt that they already had. */
    async expectTold(status, id = held.receiptId) {
      const isFinal = (receipt) => receipt.id === id && receipt.status === status;
      expect((await receipts()).filter(isFinal)).toHaveLength(1);
      expect(delivered.flatMap((delivery) => delivery.receipts).filter(isFinal)).toHaveLength(1);
      expect((await session.read()).waiting).toEqual([]);
    },

    /** The release's newest record has this outcome now, and has lost nothing. Gives it. */
    async expectAmended(status) {
      const [{ id, idempotencyKey, createdAt, input, summaries, approvals }] = seen.audit;
      const { records } = await sam.audit();
      const found = records.filter((record) => record.idempotencyKey === idempotencyKey);
      expect(found).toMatchObject([{ id, createdAt, input, summaries, outcome: { status } }]);
      expect(found[0].approvals.slice(0, approvals.length)).toMatchObject(approvals);
      return found[0];
    },
  };
}
