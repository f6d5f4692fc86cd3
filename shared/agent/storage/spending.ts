// What a user has used up, as pure functions of the one document that holds them.
import * as z from 'zod';
import { HttpProblem, retryAfter } from '../../http/problem.js';
import type { Charge } from '../../tool/protocol/terms.js';
import type { Database } from './database.js';
import { NO_SPENDING, type SpendingDocument } from './documents.js';
import type { Change } from './draft.js';
import { deriveId } from './ids.js';

const MINUTE_MS = 60_000;
const HOUR_MS = 3_600_000;
// Past this many, a budget's older amounts are summed by period, so that the document stays small.
const KEPT_APART = 300;
const PERIODS_PER_WINDOW = 200;

/** It counts until `hours` after `at`. While its call is open, `at` is the latest that it can end. */
const spendSchema = z.object({ id: z.string().optional(), amount: z.number(), at: z.number() });
const budgetsSchema = z.record(
  z.string(),
  z.object({ hours: z.number(), spends: z.array(spendSchema) }),
);

type Spend = z.infer<typeof spendSchema>;

/** A call's claim on a budget. */
export interface Claim {
  id: string;
  charge: Charge;
}

export interface Shortfall {
  left: number;
  /** When the call would fit. Absent if that waits on open calls, or can never be. */
  fitsAt?: number;
}

/** In an owner's place: anyone can become a new guest, so they all count as one. */
export const ALL_GUESTS = 'guests';

/** Every guest's turn adds to their tokens, which is more writing than one document takes. */
export const GUEST_SHARDS = Array.from({ length: 8 }, (_, index) => `${ALL_GUESTS} ${index}`);

export function spendingId(owner: string): string {
  return deriveId('spending', owner);
}

export function changeSpending(
  { spending }: Database,
  owner: string,
  change: (before: SpendingDocument) => SpendingDocument,
): Change {
  return async (draft) => {
    const id = spendingId(owner);
    const changed = change((await draft.read(spending, id)) ?? NO_SPENDING);
    const expiresAt = new Date(Math.max(+changed.expiresAt, Date.now() + MINUTE_MS));
    draft.put(spending, id, { ...changed, expiresAt });
  };
}

/** Throws for one message too many. */
export function countMessage(spending: SpendingDocument, mostPerMinute: number): SpendingDocument {
  const now = Date.now();
  const recent = spending.recentMessages?.filter((sentAt) => sentAt > now - MINUTE_MS) ?? [];
  if (recent.length >= mostPerMinute) {
    const detail = `A user may send ${mostPerMinute} messages a minute.`;
    const waitMs = (recent[0] ?? now) + MINUTE_MS - now;
    throw new HttpProblem(429, 'rate_limited', detail, retryAfter(waitMs));
  }
  return { ...spending, recentMessages: [...recent, now] };
}

export function spendOf(id: string, charge: Charge): Claim {
  return { id: id.slice(0, 16), charge };
}

/** Nothing, if the claim fits beside all others. */
export function findShortfall(
  spending: SpendingDocument | SpendingDocument[],
  { id, charge }: Claim,
): Shortfall | undefined {
  const others = [spending]
    .flat()
    .flatMap((one) => listSpends(one, charge))
    .filter((spend) => spend.id !== id)
    .sort(byDate);
  const leftOf = (spends: Spend[]): number => Math.max(0, round(charge.most - sum(spends)));
  const left = leftOf(others);
  if (charge.amount <= left) return undefined;
  const lastToGo = others.find((_, index) => charge.amount <= leftOf(others.slice(index + 1)));
  const isDated = lastToGo && lastToGo.at <= Date.now();
  return { left, fitsAt: isDated ? lastToGo.at + charge.hours * HOUR_MS : undefined };
}

/** Dates a claim, or without a date frees it. Doing so twice comes to the same. */
export function dateSpend(
  spending: SpendingDocument,
  { id, charge }: Claim,
  at: number | undefined,
): SpendingDocument {
  const others = listSpends(spending, charge).filter((spend) => spend.id !== id);
  const spends = at === undefined ? others : [...others, { id, amount: charge.amount, at }];
  const changed = { hours: charge.hours, spends: condense(spends.sort(byDate), charge.hours) };
  const budgets = Object.entries({ ...readBudgets(spending), [keyOf(charge)]: changed })
    .map(([key, budget]) => ({ key, budget, endsAt: findEnd(budget.spends, budget.hours) }))
    .filter(({ endsAt }) => endsAt > Date.now());
  return {
    ...spending,
    budgets: JSON.stringify(Object.fromEntries(budgets.map(({ key, budget }) => [key, budget]))),
    expiresAt: new Date(Math.max(Date.now(), ...budgets.map(({ endsAt }) => Math.ceil(endsAt)))),
  };
}

/** Those that still count, oldest first. */
function listSpends(spending: SpendingDocument, charge: Charge): Spend[] {
  const { spends = [] } = readBudgets(spending)[keyOf(charge)] ?? {};
  return spends.filter(({ at }) => at + charge.hours * HOUR_MS > Date.now());
}

/** A sum is dated at its period's end, so that nothing is freed early. */
function condense(spends: Spend[], hours: number): Spend[] {
  const periodMs = Math.ceil((hours * HOUR_MS) / PERIODS_PER_WINDOW);
  const old = spends.filter(({ at }) => at <= Date.now()).slice(0, -KEPT_APART);
  const sums = new Map<number, number>();
  for (const { amount, at } of old) {
    const end = Math.ceil(at / periodMs) * periodMs;
    sums.set(end, round((sums.get(end) ?? 0) + amount));
  }
  const summed = [...sums].map(([at, amount]) => ({ amount, at }));
  return [...summed, ...spends.slice(old.length)].sort(byDate);
}

function readBudgets({ budgets }: SpendingDocument): z.infer<typeof budgetsSchema> {
  return budgetsSchema.parse(JSON.parse(budgets));
}

function keyOf({ name }: Charge): string {
  return deriveId('budget', name).slice(0, 16);
}

function findEnd(spends: Spend[], hours: number): number {
  return (spends.at(-1)?.at ?? -Infinity) + hours * HOUR_MS;
}

function sum(spends: Spend[]): number {
  return spends.reduce((total, { amount }) => round(total + amount), 0);
}

/** So that 0.1 and 0.2 fit into 0.3. */
function round(amount: number): number {
  return Number.isInteger(amount) ? amount : Number(amount.toFixed(9));
}

function byDate(first: Spend, second: Spend): number {
  return first.at - second.at;
}
