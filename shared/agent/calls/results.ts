import {
  splitEnvelope,
  withInstructions,
  type Envelope,
  type Identified,
} from '../../result/envelope.js';
import { mergeDecisions } from '../../tool/protocol/decision.js';
import { splitResponse } from '../../tool/protocol/protocol.js';
import type { StepView } from '../../tool/steps/view-steps.js';
import { cutResult } from '../../toolbox/cut-result.js';
import { pick } from '../../values/pick.js';
import { callId, type Action, type Given, type Standing } from '../actions/action.js';
import { trimAnswer, trimRepairs } from '../actions/receipts.js';
import type { CallState } from '../conversation/conversation.js';
import type { ResultEntry } from '../conversation/entry.js';
import { identifyGuest } from '../sessions/access.js';
import { beginHandOver } from '../sessions/hand-over.js';
import type { Hold, OpenTurn } from '../sessions/open-turn.js';
import { changeWaiting, noteRemembered } from '../sessions/waiting-list.js';

// All that follows in a session from a call's result, in its own turn.

const STAYS_WITH_ITS_USER =
  'This conversation is with another account already, and stays so. For this one, the user must start a new conversation.';

export type ResultFacts = Pick<
  ResultEntry,
  | 'marks'
  | 'decisions'
  | 'receipt'
  | 'tells'
  | 'answerBy'
  | 'place'
  | 'steps'
  | 'unsourced'
  | 'repeats'
> & {
  /** What the call was made with. */
  given?: Given;
  provenance?: Action['provenance'];
  latencyMs?: number;
};

/** Puts a call's result in the log, and tells whoever is watching. */
export function recordResult(
  turn: OpenTurn,
  call: CallState,
  { response, notRun }: Standing,
  { given, provenance, latencyMs = turn.feed.measureCall(call), ...facts }: ResultFacts = {},
): ResultEntry {
  const { history, writer, memory, cards, manifests, actor, settings, feed, log } = turn;
  const { step, index, name, args } = call;
  const { envelope, notes } = splitResponse(response);
  const trimmed = splitEnvelope(trimAnswer(envelope));
  const { forModel, display } = splitEnvelope(
    cards.hideInResult({ ...trimmed.forModel, display: trimmed.display, receipt: trimmed.receipt }),
  );
  const result = cutResult(takeIdentity(writer, trimmed.identify, forModel));
  const repairs = trimRepairs(notes.repairs);
  const decisions = mergeDecisions(call.decisions, notes.decisions, facts.decisions);
  const seen = {
    name,
    args,
    repairs,
    result,
    ...(decisions && { decisions }),
    ...(facts.steps && { steps: hideInSteps(cards, facts.steps) }),
  };
  const receipt = facts.receipt && { ...facts.receipt, text: cards.hideInText(facts.receipt.text) };
  const entry = {
    kind: 'result',
    step,
    index,
    notRun,
    endsTurn: trimmed.endsTurn,
    ...facts,
    ...seen,
    receipt,
    display,
  } as const;

  if (trimmed.handOver) beginHandOver(writer, settings, trimmed.handOver, { tool: name, actor });
  history.add(entry);
  cards.erase(notes.erase ?? [], given?.args);
  if (memory.isPrerequisite(name))
    memory.noteResult(name, cards.seal(trimmed.forModel), { isRepeat: notRun === 'repeat' });
  if (notRun !== 'repeat') {
    changeWaiting(writer, (all) =>
      all.map((one) => (one.name === name ? { ...one, superseded: true } : one)),
    );
  }
  const manifest = manifests.get(name);
  if (manifest && given) {
    const values = pick(notes.state, Object.keys(manifest.remember));
    memory.remember(manifest, { values, recalled: given.state, provenance });
    noteRemembered(writer, Object.keys(values));
  }

  feed.emit({
    type: 'result',
    id: callId(call),
    ...seen,
    repairedArgs: notes.repairedArgs,
    latencyMs,
  });
  log.info('Call finished', {
    tool: name,
    status: result.status,
    code: result.status === 'Error' ? result.error.code : undefined,
    // Rules only: a path can be a key that the user wrote.
    repairs: repairs.map(({ rule }) => rule),
    latencyMs,
  });
  return entry;
}

export function takeIdentity(
  writer: Hold['writer'],
  user: Identified | undefined,
  result: Envelope,
): Envelope {
  const isRefused = user && !identifyGuest(writer, user);
  return withInstructions(result, isRefused ? [STAYS_WITH_ITS_USER] : []);
}

export function hideInSteps(cards: Hold['cards'], steps: StepView[]): StepView[] {
  return steps.map((one) => (one.error ? { ...one, error: cards.hideInText(one.error) } : one));
}
