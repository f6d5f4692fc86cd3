import { unknownOutcome } from '../../result/envelope.js';
import {
  bareResponse,
  splitResponse,
  type ToolNotes,
  type ToolResponse,
} from '../../tool/protocol/protocol.js';
import { mergeDecisions } from '../../tool/rules/decision.js';
import { backOff } from '../storage/backoff.js';
import { deriveId, sortedId } from '../storage/ids.js';
import { NEVER } from '../storage/waiting-documents.js';
import {
  actionId,
  type Action,
  type ActionFacts,
  type ActionQuestion,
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
  /** Past this, nobody expects it any more, and a provider may have forgotten its key. */
  sending: 3_600_000,
  /** For a turn to do its part, which may mean waiting for a lock. After this it counts as dead. */
  turn: 90_000,
};

// A lost wakeup then delays an outcome by about a fifth of the time that it took, or an hour at most.
const LOOK = { firstMs: 2000, longestMs: 3_600_000, growth: 1.2 };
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
  const referred = { ...enter(action, 'withStaff', now, endsAt), itemId: sortedId(now, action.id) };
  return announce(referred, WAITS_FOR_STAFF, now);
}

/** For an answer that says that the call is done, has begun, or did not happen. */
export function settle(action: Action, response: ToolResponse, now: number): Action {
  if (response.status !== 'Pending') return end(action, { response }, now);
  const endsAt = now + findWait(response.expiresInSeconds, LASTS_MS.open);
  return announce(lookLater(enter(action, 'pending', now, endsAt), now), { response }, now);
}

export function getStuck(action: Action, reason: Action['stuck'], now: number): Action {
  // The tool's own receipt must not promise more news.
  const isFresh = action.stage === 'unknown' && action.news > action.told;
  const standing = (isFresh && action.standing) || { response: bareResponse(unknownOutcome()) };
  // A lookup leaves nothing for a person to find out.
  if (action.traits.readOnly) return end(action, standing, now);
  const stuck = { ...enter(action, 'stuck', now, +NEVER), stuck: reason };
  return announce({ ...stuck, itemId: sortedId(now, deriveId('stuck', action.id)) }, standing, now);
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
  return { ...action, stage, since: now, dueAt: endsAt, endsAt, tries: 0, itemId: undefined };
}

export function lookLater(action: Action, now: number): Action {
  const tries = action.tries + 1;
  return { ...action, tries, dueAt: Math.min(now + backOff(tries, LOOK), action.endsAt) };
}

export function announce(action: Action, { response, ...standing }: Standing, now: number): Action {
  const { envelope, notes } = splitResponse(response);
  const kept = {
    ...trimAnswer(envelope),
    state: {},
    repairs: trimRepairs(notes.repairs),
    erase: notes.erase,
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
