import { setTimeout as sleep } from 'node:timers/promises';
import { formatMoney } from 'surehand';
import { createClient, type Session, type Turn } from 'surehand/client';
import { isWarning } from '../../test/faults/is-warning.js';

const LONGEST_PAUSE_MS = 20_000;
const CARDS = { good: '4242 4242 4242 4242', challenged: '4000 0027 6000 3184' };

export interface Conversation {
  session: Session;
  billingId: string;
  /** The mark of each input that the agent took, in order. */
  acknowledged: Record<'sent' | 'queued' | 'events', string[]>;
  /** In minor units. Each payment has an amount of its own. */
  approved: number[];
  paid: number[];
  /** The ids of the pending receipts whose payment was then made on its page. */
  paidOnPage: Record<'links' | 'challenges', string[]>;
  latencies: number[];
  errors: string[];
}

type Act = (record: Conversation, count: number) => Promise<unknown>;

const say =
  (text: string): Act =>
  (record, count) =>
    send(record, text, count);
const [greet, find] = [say('Hello'), say('Find groups')];
const SENDING: Act[] = [
  (record, count) => payByCard(record, count, CARDS.good),
  find,
  greet,
  payByLink,
  sendEvent,
  greet,
  (record, count) => payByCard(record, count, CARDS.challenged),
  find,
  greet,
];
// A session takes its messages one way or the other, since a sent one can pass those in the queue.
const QUEUEING: Act[] = [queueTwo, queueTwo, sendEvent];

const pause = () => sleep(Math.random() * LONGEST_PAUSE_MS);

/** One user, who talks until `until`, pausing as a person does. Requests go to either instance. */
export async function converse(
  user: number,
  agentUrls: string[],
  until: number,
): Promise<Conversation> {
  let requests = user;
  const client = createClient({
    url: '',
    userId: `user-${user}`,
    retries: 8,
    fetch: (path, init) =>
      fetch(`${agentUrls[requests++ % agentUrls.length]}${path as string}`, init),
  });
  await pause();
  const record: Conversation = {
    session: await client.createSession({ key: 'load' }),
    billingId: `B-${10_000 + user}`,
    acknowledged: { sent: [], queued: [], events: [] },
    approved: [],
    paid: [],
    paidOnPage: { links: [], challenges: [] },
    latencies: [],
    errors: [],
  };
  const acts = user % 5 === 4 ? QUEUEING : SENDING;
  for (let count = 1; Date.now() < until; count++) {
    await acts[(count + user) % acts.length]!(record, count).catch((error: Error) =>
      record.errors.push(error.message),
    );
    if (Date.now() < until) await pause();
  }
  return record;
}

async function send(record: Conversation, text: string, count: number): Promise<Turn> {
  const mark = `[m${count}]`;
  const started = performance.now();
  const turn = await record.session.send(`${text} ${mark}`);
  record.latencies.push(performance.now() - started);
  record.acknowledged.sent.push(mark);
  return turn;
}

/** The second arrives while the first is waiting or being answered. */
async function queueTwo({ session, acknowledged }: Conversation, count: number): Promise<void> {
  for (const [place, text] of ['Find groups', 'Hello'].entries()) {
    const mark = `[m${count}.${place}]`;
    await session.queue(`${text} ${mark}`);
    acknowledged.queued.push(mark);
  }
}

async function sendEvent({ session, acknowledged }: Conversation, count: number): Promise<void> {
  const mark = `[e${count}]`;
  await session.sendEvent(`The parcel has shipped. ${mark}`, { respond: count % 2 === 0 });
  acknowledged.events.push(mark);
}

async function payByCard(record: Conversation, count: number, card: string): Promise<void> {
  const { session, billingId } = record;
  const text = `Pay $${count}.00 on ${billingId} with ${card}, cvc 737`;
  const { confirmation } = await send(record, text, count);
  if (!confirmation) return;
  if (isWarning(confirmation.summary)) return void (await session.decline(confirmation.id));
  record.approved.push(count * 100);
  const [turn] = await Promise.all([
    session.approve(confirmation.id),
    session.approve(confirmation.id),
  ]);
  if (turn.calls.some(({ result }) => result.status === 'Success')) record.paid.push(count * 100);
  await payOnPage(record, count, turn, 'challenges');
}

async function payByLink(record: Conversation, count: number): Promise<void> {
  const turn = await send(record, `Pay $${count}.00 on ${record.billingId} by link`, count);
  await payOnPage(record, count, turn, 'links');
}

/** If the turn left this payment waiting, makes it at the sandbox's webhook, which wakes the call. */
async function payOnPage(
  record: Conversation,
  count: number,
  { receipts, displays }: Turn,
  kind: keyof Conversation['paidOnPage'],
): Promise<void> {
  // A turn may also repeat what came of earlier payments.
  const amount = formatMoney({ minor: count * 100, currency: 'USD' });
  const receipt = receipts.find(
    ({ status, text }) => status === 'pending' && text.includes(` ${amount}`),
  );
  const url = displays.at(-1)?.url;
  if (!receipt || typeof url !== 'string') return;
  await pause();
  // Paying a link is the consent to it.
  if (kind === 'links') record.approved.push(count * 100);
  const body = new URLSearchParams({ card: CARDS.good, answer: 'pass' });
  const response = await fetch(url, { method: 'POST', body });
  if (!(await response.text()).includes(`Paid ${amount}`))
    throw new Error(`The page did not take ${amount}, and answered ${response.status}.`);
  record.paid.push(count * 100);
  record.paidOnPage[kind].push(receipt.id);
}
