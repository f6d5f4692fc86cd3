import type { Failure } from '../../result/envelope.js';
import type { Awaitable } from '../../tool/definition/tool-definition.js';
import { decideRule, type RuleDecision, type ToolRule } from '../../tool/protocol/decision.js';
import type { Charge } from '../../tool/protocol/terms.js';
import { digest } from '../../values/digest.js';
import { hasExpired, type Database } from '../storage/database.js';
import { NO_SPENDING } from '../storage/documents.js';
import type { Draft } from '../storage/draft.js';
import { deriveId } from '../storage/ids.js';
import {
  ALL_GUESTS,
  changeSpending,
  spendOf,
  dateSpend,
  findShortfall,
  spendingId,
  type Shortfall,
} from '../storage/spending.js';
import { NEVER } from '../storage/waiting-documents.js';
import type { Action, EventOf } from './action.js';
import { overBudget, stale } from './refusals.js';
import { LASTS_MS } from './stages.js';

// What an action keeps from others while it is under way: its amount of a budget, and its locks.

// An action that is being sent, and sent again, has ended or is in doubt by then.
const LONGEST_RUN_MS = 2 * LASTS_MS.sending;

/** The rules that can only be judged in the commit that lets an action go. */
export async function judgeRules(
  draft: Draft,
  database: Database,
  action: Action,
): Promise<Pick<EventOf<'go'>, 'obstacle' | 'decisions'>> {
  const { name, given, traits, approvals, isReserved } = action;
  if (isReserved) return {};
  const [approval, staff] = approvals;
  const charge = given.terms?.charge;
  const { refusal, decisions } = await applyRules(traits.logOnly, [
    approval &&
      !staff &&
      given.freshUntil && ['withinSeconds', () => stale(name, given, Date.parse(approval.at))],
    charge && ['budget', () => judgeBudget(draft, database, action, charge)],
  ]);
  return { decisions, obstacle: refusal && { refusal } };
}

/** A rule that applies, and what it objects. It is asked only if those before it have passed. */
type Test = [rule: ToolRule, object: () => Awaitable<Failure | undefined>];

export async function applyRules(
  logOnly: ToolRule[] | undefined,
  tests: (Test | false | undefined)[],
): Promise<{ decisions: RuleDecision[]; refusal?: Failure }> {
  const decisions: RuleDecision[] = [];
  for (const [rule, object] of tests.filter((test) => Array.isArray(test))) {
    const refusal = await object();
    const decision = decideRule(rule, { objection: refusal?.error.message, logOnly });
    decisions.push(decision);
    if (decision.verdict === 'refused') return { decisions, refusal };
  }
  return { decisions };
}

export async function judgeBudget(
  draft: Draft,
  { spending }: Database,
  action: Pick<Action, 'id' | 'owner' | 'isGuests'>,
  charge: Charge,
): Promise<Failure | undefined> {
  const find = async (anew: boolean): Promise<Shortfall | undefined> =>
    findShortfall(
      (await draft.read(spending, spendingId(spenderOf(action)), { anew })) ?? NO_SPENDING,
      spendOf(action.id, charge),
    );
  // Another session may have freed some since it was read.
  const lack = (await find(false)) && (await find(true));
  return lack && overBudget(charge, lack);
}

function spenderOf({ owner, isGuests }: Pick<Action, 'owner' | 'isGuests'>): string {
  return isGuests ? ALL_GUESTS : owner;
}

/** Until when another action has one of the locks that this one needs. */
export async function findLocked(
  draft: Draft,
  { locks }: Database,
  action: Action,
  hasWaited: boolean,
): Promise<number | undefined> {
  const ends: number[] = [];
  for (const id of listLocks(action).keys()) {
    const lock = hasWaited ? await draft.read(locks, id, { anew: true }) : draft.guess(locks, id);
    if (lock && lock.actionId !== action.id && !hasExpired(lock)) ends.push(+lock.expiresAt);
  }
  return ends.length > 0 ? Math.max(...ends) : undefined;
}

export async function updateHolds(
  draft: Draft,
  database: Database,
  before: Action | undefined,
  after: Action,
): Promise<void> {
  const [had, has] = [before && findSpend(before), findSpend(after)];
  if (digest(had) !== digest(has)) {
    await changeSpending(database, spenderOf(after), (spending) => {
      const freed = had ? dateSpend(spending, spendOf(after.id, had.charge), undefined) : spending;
      return has ? dateSpend(freed, spendOf(after.id, has.charge), has.at) : freed;
    })(draft);
  }

  const [held, holds] = [before ? listLocks(before) : new Map<string, number>(), listLocks(after)];
  for (const [id, until] of holds) {
    if (held.get(id) === until) continue;
    draft.put(database.locks, id, { actionId: after.id, expiresAt: new Date(until) });
  }
  for (const id of [...held.keys()].filter((one) => !holds.has(one))) {
    const lock = await draft.read(database.locks, id);
    if (lock?.actionId === after.id) draft.put(database.locks, id, undefined);
  }
}

/** An amount counts for its budget's hours from `at`. While its action is open, that is its latest end. */
function findSpend(action: Action): { charge: Charge; at: number } | undefined {
  const { stage, since, endsAt, given, traits, standing, isReserved } = action;
  const charge = given.terms?.charge;
  if (!charge || !isReserved) return undefined;
  if (stage === 'approved' || stage === 'sent') return { charge, at: since + LONGEST_RUN_MS };
  if (stage === 'stuck') return { charge, at: since + traits.timeoutSeconds * 1000 };
  if (stage !== 'ended' && stage !== 'told') return { charge, at: endsAt };
  return standing?.response.status === 'Error' ? undefined : { charge, at: since };
}

/** Each with its end. The user's own lasts to the answer, and a tool's `lock` until the action has ended. */
function listLocks({ stage, owner, traits, given, busyUntil }: Action): Map<string, number> {
  const locks = new Map<string, number>();
  const isChecked = !traits.readOnly && (traits.check || traits.confirm);
  if (isChecked && busyUntil) locks.set(deriveId('user lock', owner), busyUntil);
  const isUnderWay = ['sent', 'pending', 'unknown', 'stuck'].includes(stage);
  if (given.terms?.lock && isUnderWay) locks.set(deriveId('lock', given.terms.lock), +NEVER);
  return locks;
}
