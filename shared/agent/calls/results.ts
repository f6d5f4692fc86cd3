import {
  splitEnvelope,
  withInstructions,
  type Envelope,
  type HandOver,
  type Identified,
} from '../../result/envelope.js';
import type { SensitiveKind, ToolManifest } from '../../tool/manifest/manifest.js';
import { bareResponse, splitResponse } from '../../tool/protocol/protocol.js';
import { mergeDecisions } from '../../tool/rules/decision.js';
import type { StepView } from '../../tool/steps/view-steps.js';
import { cutResult } from '../../toolbox/cut-result.js';
import { isRecord } from '../../values/json.js';
import { pick } from '../../values/pick.js';
import {
  callId,
  canCancel,
  listSteps,
  type Action,
  type CallRef,
  type Given,
  type Standing,
} from '../actions/action.js';
import { trimAnswer, trimRepairs, writeReceipt } from '../actions/receipts.js';
import type { CallState } from '../conversation/conversation.js';
import type { OutcomeEntry, ResultEntry } from '../conversation/entry.js';
import type { AgentPhrases } from '../phrases/english.js';
import { identifyGuest } from '../sessions/access.js';
import { beginHandOver } from '../sessions/hand-over.js';
import type { Hold, OpenTurn } from '../sessions/open-turn.js';
import {
  changeWaiting,
  findWaiting,
  listWaiting,
  noteRemembered,
} from '../sessions/waiting-list.js';

// All that follows in a session from a call's result, in its own turn or later.

// The model's history holds them again, beside a late outcome, and is bounded.
const LONGEST_ARGUMENTS = 4000;
const STAYS_WITH_ITS_USER =
  'This conversation is with another account already, and stays so. For this one, the user must start a new conversation.';

/** How an action stands. The queue of format 2 holds these as JSON. */
export interface CallNews
  extends
    Pick<OutcomeEntry, 'staffNote' | 'tells' | 'steps' | 'quiet'>,
    Pick<Standing, 'notRun' | 'isKnown' | 'isPartlyDone'> {
  call: CallRef &
    Pick<Action, 'name' | 'provenance'> &
    Pick<Given, 'args' | 'state'> & { shownSummary?: string };
  result: Envelope;
  erase?: SensitiveKind[];
  handOver?: HandOver;
  identify?: Identified;
  /** Given when it stays open. */
  endsAt?: number;
  canCancel?: boolean;
}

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

function takeIdentity(
  writer: Hold['writer'],
  user: Identified | undefined,
  result: Envelope,
): Envelope {
  const isRefused = user && !identifyGuest(writer, user);
  return withInstructions(result, isRefused ? [STAYS_WITH_ITS_USER] : []);
}

export function reportOn(action: Action, standing: Standing, phrases: AgentPhrases): CallNews {
  const { id, news, stage, step, index, name, input, given, provenance, refusal, endsAt } = action;
  const { envelope, notes } = splitResponse(standing.response);
  const { forModel, display, handOver, identify, quiet, endsTurn } = splitEnvelope(envelope);
  return {
    call: { step, index, name, args: input ?? given.args, state: given.state, provenance },
    result: { ...forModel, display, receipt: writeReceipt(action, standing, phrases).text },
    ...{
      notRun: standing.notRun,
      isKnown: standing.isKnown || endsTurn,
      erase: notes.erase,
      handOver,
      identify,
    },
    ...{
      quiet,
      isPartlyDone: standing.isPartlyDone,
      steps: listSteps(action),
      canCancel: canCancel(action),
    },
    staffNote: refusal?.note,
    endsAt: stage === 'ended' ? undefined : endsAt,
    tells: { id, news },
  };
}

/** Applies the news of an action whose call has had its result, and gives its entry. */
export function takeLateNews(
  { writer, memory, cards, actor, phrases, settings }: Hold,
  manifest: ToolManifest | undefined,
  {
    call,
    endsAt,
    notRun,
    isPartlyDone,
    canCancel,
    staffNote,
    tells,
    steps,
    quiet,
    ...news
  }: CallNews,
): OutcomeEntry {
  const { step, index, name, shownSummary: summary } = call;
  const envelope = cards.hideInResult(news.result);
  const { forModel, display } = splitEnvelope(envelope);
  const asked = { ...call, question: summary === undefined ? undefined : { summary } };
  const { isVague, ...receipt } = writeReceipt(
    asked,
    { response: bareResponse(envelope), notRun, isPartlyDone },
    phrases,
  );

  const listed = findWaiting(writer, call);
  if (listed && endsAt) {
    const status = forModel.status === 'Pending' ? 'pending' : 'unknown';
    listWaiting(writer, {
      ...listed,
      status,
      endsAt,
      itemId: undefined,
      canCancel,
      receipt,
      display,
    });
  } else changeWaiting(writer, (all) => all.filter((one) => callId(one) !== callId(call)));

  cards.erase(news.erase ?? [], call.args);
  if (news.handOver) beginHandOver(writer, settings, news.handOver, { tool: name, actor });
  if (forModel.status === 'Success') {
    if (listed && !listed.superseded)
      memory.noteResult(name, cards.seal(splitEnvelope(news.result).forModel));
    if (manifest && isRecord(call.args)) {
      const facts = { values: call.args, recalled: call.state, provenance: call.provenance };
      noteRemembered(
        writer,
        memory.rememberLate(manifest, facts, listed?.rivals),
        listed?.since ?? 0,
      );
    }
  }
  const args = JSON.stringify(call.args ?? {}).length <= LONGEST_ARGUMENTS ? call.args : undefined;
  const result = cutResult(takeIdentity(writer, news.identify, forModel));
  return {
    kind: 'outcome',
    step,
    index,
    name,
    args,
    result,
    receipt,
    display,
    staffNote,
    tells,
    steps: steps && hideInSteps(cards, steps),
    quiet,
  };
}

function hideInSteps(cards: Hold['cards'], steps: StepView[]): StepView[] {
  return steps.map((one) => (one.error ? { ...one, error: cards.hideInText(one.error) } : one));
}
