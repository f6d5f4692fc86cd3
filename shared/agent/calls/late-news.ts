// How a call stands that did not end with its turn.
import { splitEnvelope } from '../../result/envelope.js';
import type { ToolManifest } from '../../tool/protocol/manifest.js';
import { bareResponse, splitResponse } from '../../tool/protocol/protocol.js';
import { cutResult } from '../../toolbox/cut-result.js';
import { isRecord } from '../../values/json.js';
import { callId, canCancel, listSteps, type Action, type Standing } from '../actions/action.js';
import { writeReceipt } from '../actions/receipts.js';
import type { OutcomeEntry } from '../conversation/entry.js';
import type { AgentPhrases } from '../phrases/english.js';
import { beginHandOver } from '../sessions/hand-over.js';
import type { Hold } from '../sessions/open-turn.js';
import {
  changeWaiting,
  findWaiting,
  listWaiting,
  noteRemembered,
} from '../sessions/waiting-list.js';
import { hideInSteps, takeIdentity } from './results.js';
import type { CallNews } from '../sessions/input.js';

// The model's history holds them again, beside a late outcome, and is bounded.
const LONGEST_ARGUMENTS = 4000;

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
