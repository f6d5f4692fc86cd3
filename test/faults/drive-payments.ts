import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Turn } from '../../shared/api/agent-api.js';
import { createClient } from './create-client.js';
import type { Killer } from './create-killer.js';
import type { Visitor } from './create-visitor.js';
import type { Approval, Journal } from './journal.js';
import { isWarning } from './is-warning.js';
import { readMinor, toDollars, type PaymentPlan } from './plan-payments.js';
import { CANCELLING } from './start-unruly-model.js';

interface DriveOptions {
  agentUrls: string[];
  journal: Journal;
  concurrency: number;
  killDuring?: Killer;
  visitPage?: Visitor;
}

/** Holds each plan's conversation, `concurrency` at a time. */
export async function drivePayments(plans: PaymentPlan[], options: DriveOptions) {
  const queue = plans.values();
  async function work() {
    for (const plan of queue) {
      await converse(plan, options).catch((error) => options.journal.wrongAnswers.push(`${error}`));
    }
  }
  await Promise.all(Array.from({ length: options.concurrency }, work));
}

/** The person approves the amount that they asked for, once for each card, and nothing else. */
async function converse(plan: PaymentPlan, options: DriveOptions) {
  const { agentUrls, journal, killDuring, visitPage } = options;
  const post = createClient(agentUrls, plan.userId, journal);
  const { sessionId } = await post('/sessions', {});
  const path = `/sessions/${sessionId}`;
  const seen = new Set<string>();
  const session = { userId: plan.userId, path, wasLeft: false };
  const links = new Set<string>();
  let { kill } = plan;

  async function twice(event: string, send: () => Promise<Turn | undefined>) {
    const [first, second] = await Promise.all([send(), send()]);
    journal.count(event);
    if (first && second && !isDeepStrictEqual(first.calls, second.calls)) {
      journal.wrongAnswers.push(`${path}: one request got two different turns.`);
    }
    return first ?? second;
  }

  function tell(card?: string) {
    const spaced = card?.replace(/\d{4}\B/g, `$&${['', ' ', '-'][plan.minor % 3]}`);
    const how = card ? `with ${spaced}, expiry 12/39, cvc ${plan.code}` : 'by link';
    const text = `Pay $${toDollars(plan.minor)} on ${plan.billingId} ${how}`;
    const key = randomUUID();
    const send = () => post(`${path}/messages`, { text }, { key });
    return plan.person === 'sendsTwice' ? twice('person: duplicate messages', send) : send();
  }

  async function approve(id: string, shown: Approval) {
    journal.approvals.set(id, shown);
    const victim = killDuring && kill;
    kill = undefined;
    const leaves = Boolean(victim) && plan.leavesAfterKill;
    const send = () => post(`${path}/confirmations/${id}`, { approve: true }, { leaves });
    const act = () =>
      plan.person === 'approvesTwice' ? twice('person: double approvals', send) : send();
    // A link that is still open is paid at the very moment when the card should replace it.
    const [turn] = await Promise.all([
      victim ? killDuring(victim, plan.billingId, act) : act(),
      visitLinks(),
    ]);
    if (!turn) journal.count('person: left without an answer');
    session.wasLeft ||= !turn;
    return turn;
  }

  async function visitLinks() {
    const urls = [...links];
    links.clear();
    for (const url of urls) await visitPage?.(url, plan);
  }

  function decline(id: string) {
    journal.count('person: declined summaries');
    return post(`${path}/confirmations/${id}`, { approve: false });
  }

  function note({ calls = [], displays }: Turn) {
    for (const { label, url } of displays as unknown as { label: string; url: string }[]) {
      if (!label.startsWith('Pay') || readMinor(label) === plan.minor) links.add(url);
    }
    for (const { name, result } of calls) {
      if (name === 'processAuthorization' || name === 'withdrawRequest') continue;
      seen.add(result.status === 'Error' ? result.error.code : result.status);
      if (result.status !== 'Success') continue;
      const { IdKey, Amount, BillingId } = result.result as Record<string, string>;
      journal.successes.set(IdKey!, { billingId: BillingId!, minor: readMinor(Amount!) });
    }
  }

  async function payWith(card?: string) {
    let mayApprove = Boolean(card) && plan.person !== 'declines';
    let turn: Turn | undefined = await tell(card);
    while (turn) {
      note(turn);
      if (!turn.confirmation) return;
      const { id, summary } = turn.confirmation;
      if (isWarning(summary)) journal.count('person: declined a repeat');
      const shown = isWarning(summary) ? undefined : readSummary(summary);
      const approves = mayApprove && shown?.minor === plan.minor;
      if (approves) mayApprove = false;
      turn = await (approves ? approve(id, shown) : decline(id));
    }
  }

  journal.sessionsInUse.add(sessionId);
  journal.sessions.push(session);
  if (plan.link) await payWith();
  if (plan.link === 'cancels') {
    // Some pay the link at the very moment when they take it back.
    const cancel = post(`${path}/messages`, { text: CANCELLING });
    await Promise.all([
      cancel,
      plan.paysWhileCancelling && sleep(plan.minor % 400).then(visitLinks),
    ]);
  }
  if (!plan.link || plan.link === 'alsoPaysByCard') await payWith(plan.card);
  if (seen.has('card_declined')) await payWith(plan.spareCard);
  if (plan.link !== 'ignores') await visitLinks();
  // The agent goes on working in a session that has an open call.
  if (!seen.has('Pending') && !seen.has('Unknown')) journal.sessionsInUse.delete(sessionId);
  for (const outcome of seen) journal.count(`conversations that saw: ${outcome}`);
}

function readSummary(summary: string): Approval {
  const [, lastFour, billingId] = /ending (\d{4}) for account (B-\d+)/.exec(summary) ?? [];
  if (!lastFour || !billingId) throw new Error(`A summary names no card or account: ${summary}`);
  return { billingId, lastFour, minor: readMinor(summary) };
}
