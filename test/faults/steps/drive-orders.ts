import { setTimeout as sleep } from 'node:timers/promises';
import type { Receipt, Turn } from '../../../shared/api/agent-api.js';
import { createClient as createAgentClient } from '../../../shared/client/index.js';
import { createClient } from '../create-client.js';
import { createDraw } from '../create-draw.js';
import type { Journal } from '../journal.js';

const STAFF_PAUSE_MS = 500;

/** One action, with a user and a session of its own, and what its people did and saw. */
export interface Order {
  id: string;
  needs: 'nobody' | 'user' | 'staff';
  /** The last of those who are needed says no. */
  isDenied: boolean;
  /** The user does not retry a request that fails, and never comes back. */
  leaves: boolean;
  sessionId?: string;
  wasAsked?: boolean;
  /** Each is noted before it is sent. */
  approvedBy: ('user' | 'staff')[];
  /** The last in its transcript, at the end. */
  receipt?: Receipt;
}

export function planOrders(count: number, seed: number): Order[] {
  const draw = createDraw(seed);
  return Array.from({ length: count }, (_, index) => ({
    id: `order-${index}`,
    needs: (['nobody', 'user', 'staff'] as const)[index % 3]!,
    isDenied: index % 3 > 0 && draw('denies', index) % 20 === 0,
    leaves: draw('leaves', index) % 2 === 0,
    approvedBy: [],
  }));
}

export async function placeOrder(order: Order, agentUrl: string, journal: Journal) {
  const post = createClient([agentUrl], order.id, journal);
  order.sessionId = (await post('/sessions', {})).sessionId;

  async function send(route: string, body: object): Promise<Turn | undefined> {
    const turn = await post(`/sessions/${order.sessionId}/${route}`, body, order);
    if (!turn) journal.count('person: left without an answer');
    return turn;
  }

  const text = JSON.stringify({ order: order.id, needs: order.needs });
  const { confirmation } = (await send('messages', { text })) ?? {};
  if (!confirmation) return;
  order.wasAsked = true;
  const approve = order.needs === 'staff' || !order.isDenied;
  if (approve) order.approvedBy.push('user');
  await send(`confirmations/${confirmation.id}`, { approve }).catch((error: Error) => {
    // Kills may keep a user waiting for longer than the question lasts.
    if (!error.message.includes('confirmation_not_found')) throw error;
    journal.count('person: answered too late');
  });
}

export const connectStaff = (url: string) =>
  createAgentClient({ url, userId: 'sam', roles: ['staff'], retries: 0 });

/** Answers approvals until `signal` aborts. An answer that a kill loses is given again next time. */
export async function playStaff(orders: Order[], findUrl: () => string, signal: AbortSignal) {
  const byUser = new Map(orders.map((order) => [order.id, order]));
  for (; !signal.aborted; await sleep(STAFF_PAUSE_MS)) {
    const staff = connectStaff(findUrl());
    const { items = [] } = await staff.listInbox().catch(() => ({ items: undefined }));
    const approvals = items.filter(({ kind }) => kind === 'approval');
    await Promise.allSettled(
      approvals.map(({ id, userId }) => {
        const order = byUser.get(userId)!;
        if (order.isDenied) return staff.inboxItem(id).refuse();
        order.approvedBy.push('staff');
        return staff.inboxItem(id).approve();
      }),
    );
  }
}
