import { unknownOutcome, type Pending } from '../../result/envelope.js';
import { mergeDecisions } from '../../tool/protocol/decision.js';
import {
  bareResponse,
  splitResponse,
  type ToolNotes,
  type ToolResponse,
} from '../../tool/protocol/protocol.js';
import { EARLY_MS } from '../schedule/job.js';
import { backOff } from '../storage/backoff.js';
import { deriveId, sortedId } from '../storage/ids.js';
import { NEVER } from '../storage/waiting-documents.js';
import {
  actionId,
  type Action,
  type ActionFacts,
  type ActionQuestion,
  type EventOf,
  type Stage,
  type Standing,
} from './action.js';
import { trimAnswer, trimRepairs } from './receipts.js';
import { WAITS_FOR_STAFF, writeRefusal, type RefusalReason } from './refusals.js';

// How an action enters each stage. `advance.ts` says when.

const DAY_MS = 86_400_000;

export const LASTS_MS = {
  withStaff: 3 * DAY_MS,
  open: 7 * DAY_MS,
  longest: 30 * DAY_MS,
  lookAt: 366 * DAY_MS,
  /** Past this, nobody expects it any more, and a provider may have forgotten its key. */
  sending: 3_600_000,
  /** For a turn to do its part, which may mean waiting for a lock. After this it counts as dead. */
  turn: 90_000,
};

// A lost wakeup then delays an outcome by about a fifth of the time that it took, or an hour at most.
const LOOK = { firstMs: 2000, longestMs: 3_600_000, growth: 1.2 };
// Beyond the tool's own timeout, an attempt counts as running for this long.
export const SENDING_MARGIN_MS = 10_000;
const MOST_QUESTIONS = 5;

/** An action that needs nobody's approval. `ask` makes it one that does. */
export function begin(facts: ActionFacts, now: number): Action {
  const times = { since: now, dueAt: now + LASTS_MS.turn, endsAt: now + LASTS_MS.sending };
  const counts = { tries: 0, attempts: 0, news: 0, told: 0 };
  const people = { summaries: [], approvals: [], voidApprovals: [] };
  return {
    ...facts,
    id: actionId(facts.nonce, facts),
    stage: 'approved',
    ...times,
    ...counts,
    ...people,
  };
}

export function ask(
  action: Action,
  question: ActionQuestion,
  notes: ToolNotes,
  now: number,
): Action {
  if (action.summaries.length >= MOST_QUESTIONS) return refuse(action, 'changed', now);
  const { terms, repairs, repairedArgs: args = action.given.args } = notes;
  const { display } = question;
  const summary = showQuestion(question);
  const asked: Action = {
    ...action,
    question,
    given: { ...action.given, args, terms },
    summaries: [...action.summaries, { summary, display, at: new Date(now).toISOString() }],
    approvals: [],
    voidApprovals: [...action.voidApprovals, ...action.approvals],
    isReserved: false,
  };
  const response = { ...bareResponse({ status: 'NeedsConfirmation', summary, display }), repairs };
  const waitMs = findWait(terms?.approvers ? undefined : terms?.expiresInSeconds, action.answerMs);
  return announce(enter(asked, 'asked', now, now + waitMs), { response }, now);
}

export function showQuestion({ warning, summary }: ActionQuestion): string {
  return warning ? `${warning}\n${summary}` : summary;
}

export function refer(action: Action, now: number): Action {
  const endsAt = now + findWait(action.given.terms?.expiresInSeconds, LASTS_MS.withStaff);
  const itemId = sortedId(now, action.id);
  const referred = { ...enter(action, 'withStaff', now, endsAt), itemId, askedIn: itemId };
  return announce(referred, WAITS_FOR_STAFF, now);
}

/** For an answer that says that the call is done, has begun, or did not happen. */
export function settle(action: Action, response: ToolResponse, now: number): Action {
  if (response.status !== 'Pending') return end(action, { response }, now);
  return announce(startWaiting(action, response, now), { response }, now);
}

export function startWaiting(
  action: Action,
  { expiresInSeconds, lookAt }: Pending,
  now: number,
): Action {
  const from = Math.min(Math.max(now, Date.parse(lookAt ?? '') || 0), now + LASTS_MS.lookAt);
  const endsAt = (expiresInSeconds ? now : from) + findWait(expiresInSeconds, LASTS_MS.open);
  return lookLater(enter(action, 'pending', now, endsAt), now, lookAt);
}

export function getStuck(
  action: Action,
  reason: Action['stuck'],
  now: number,
  given?: Standing,
): Action {
  // The tool's own receipt must not promise more news.
  const isFresh = action.stage === 'unknown' && action.news > action.told;
  const standing =
    given ?? ((isFresh && action.standing) || { response: bareResponse(unknownOutcome()) });
  // A lookup leaves nothing for a person to find out.
  if (action.traits.readOnly) return end(action, standing, now);
  const itemId = sortedId(now, deriveId('stuck', action.id, action.news));
  return announce({ ...enter(action, 'stuck', now, +NEVER), stuck: reason, itemId }, standing, now);
}

export function noteResolution<One extends Action>(
  action: One,
  { by, happened, note }: EventOf<'resolve'>,
  now: number,
): One {
  const resolution = { by, at: new Date(now).toISOString(), happened, note };
  return { ...action, resolutions: [...(action.resolutions ?? []), resolution] };
}

export function refuse(action: Action, reason: RefusalReason, now: number): Action {
  return end(action, writeRefusal(reason, action.refusal?.note), now);
}

export function end(action: Action, standing: Standing, now: number): Action {
  const ended = enter(action, 'ended', now, +NEVER);
  // The result may need their room in the document.
  const given = { ...action.given, prerequisites: {} };
  return announce({ ...ended, given, busyUntil: undefined }, standing, now);
}

export function enter(action: Action, stage: Stage, now: number, endsAt: number): Action {
  return {
    ...action,
    stage,
    since: now,
    dueAt: endsAt,
    endsAt,
    tries: 0,
    itemId: undefined,
    stuck: undefined,
    lookAt: undefined,
  };
}

export function lookLater(action: Action, now: number, given?: string): Action {
  const tries = action.tries + 1;
  const lookAt = given && Date.parse(given) > now ? Date.parse(given) : undefined;
  return {
    ...action,
    tries,
    lookAt,
    dueAt: Math.min(lookAt ?? now + backOff(tries, LOOK), action.endsAt),
  };
}

/** A time that the tool has named is kept to the millisecond, lest it cost a second look. */
export function isTooSoon(
  { lookAt = 0, endsAt }: Action,
  { isWakeup }: EventOf<'look'>,
  now: number,
): boolean {
  return !isWakeup && now < lookAt && now + EARLY_MS < endsAt;
}

/** Marks the attempt that is about to be made. */
export function markSent(action: Action, now: number): Action {
  const dueAt = now + action.traits.timeoutSeconds * 1000 + SENDING_MARGIN_MS;
  return {
    ...action,
    stage: 'sent',
    attempts: action.attempts + 1,
    since: now,
    dueAt,
    busyUntil: dueAt,
  };
}

export function announce(action: Action, { response, ...standing }: Standing, now: number): Action {
  const { envelope, notes } = splitResponse(response);
  const kept = {
    ...trimAnswer(envelope),
    state: {},
    repairs: trimRepairs(notes.repairs),
    erase: notes.erase ?? action.erase,
  };
  return {
    ...action,
    decisions: mergeDecisions(action.decisions, notes.decisions),
    standing: { ...standing, response: kept },
    news: action.news + 1,
    toldBy: now + LASTS_MS.turn,
  };
}

/** In milliseconds, for a tool's `expiresInSeconds`. */
export function findWait(seconds: number | undefined, usualMs: number): number {
  return seconds && seconds > 0 ? Math.min(Math.ceil(seconds * 1000), LASTS_MS.longest) : usualMs;
}
