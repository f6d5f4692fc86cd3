import { setTimeout as sleep } from 'node:timers/promises';
import { createClient, type Message, type Session } from 'surehand/client';

export interface Conversation {
  session: Session;
  billingId: string;
  /** The mark of each message that got its turn. */
  acknowledged: string[];
  /** In minor units. Each payment has an amount of its own. */
  approved: number[];
  paid: number[];
  latencies: number[];
  errors: string[];
}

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
  await sleep(Math.random() * 10_000);
  const session = await client.createSession({ key: 'load' });
  const record: Conversation = {
    session,
    billingId: `B-${10_000 + user}`,
    acknowledged: [],
    approved: [],
    paid: [],
    latencies: [],
    errors: [],
  };

  for (let count = 1; Date.now() < until; count++) {
    await takeTurn(record, count, (count + user) % 5).catch((error: Error) =>
      record.errors.push(error.message),
    );
    await sleep(Math.random() * 10_000);
  }
  return record;
}

async function takeTurn(record: Conversation, count: number, kind: number): Promise<void> {
  const { session, billingId } = record;
  const mark = `[m${count}]`;
  const text =
    [`Pay $${count}.00 on ${billingId} with 4242 4242 4242 4242, cvc 737`, 'Find groups'][kind] ??
    'Hello';
  const started = performance.now();
  const { confirmation } = await session.send(`${text} ${mark}`);
  record.latencies.push(performance.now() - started);
  record.acknowledged.push(mark);
  if (!confirmation) return;
  record.approved.push(count * 100);
  const [{ calls }] = await Promise.all([
    session.approve(confirmation.id),
    session.approve(confirmation.id),
  ]);
  if (calls.some(({ result }) => result.status === 'Success')) record.paid.push(count * 100);
}

/** The acknowledged messages that the transcript does not have exactly once. */
export async function findLost({ session, acknowledged }: Conversation): Promise<string[]> {
  const messages: Message[] = [];
  let cursor: string | undefined;
  do {
    const page = await session.read({ cursor });
    messages.push(...page.messages);
    cursor = page.nextCursor;
  } while (cursor);
  return acknowledged.filter(
    (mark) => messages.filter(({ text }) => text.endsWith(mark)).length !== 1,
  );
}
