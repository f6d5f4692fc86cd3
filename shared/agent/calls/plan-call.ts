import { isDeepStrictEqual } from 'node:util';
import type { ToolManifest } from '../../tool/protocol/manifest.js';
import { bareResponse, type ToolPlan } from '../../tool/protocol/protocol.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import { fillIn } from '../../values/locale.js';
import { pick } from '../../values/pick.js';
import { readTraits, type Action, type Standing } from '../actions/action.js';
import type { Actions } from '../actions/actions.js';
import { describeCall } from '../actions/receipts.js';
import { writeRefusal, type RefusalReason } from '../actions/refusals.js';
import { ask, end } from '../actions/stages.js';
import { isLookup, outcomeOf, type CallState } from '../conversation/conversation.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { readStillWaiting } from '../sessions/waiting-list.js';
import { beginAction, findReceipt, placeOf, recordStanding } from './act-on-call.js';
import { hasSameInput, markCall } from './marks.js';
import {
  decidesAgain,
  prepareCall,
  requireTool,
  writeTurnRequest,
  type PreparedCall,
} from './prepare-call.js';
import { findRepeat } from './repeats.js';
import { recordResult, type ResultFacts } from './results.js';
import { judgePlan, listUnsourced, showValues, traceValues } from './rules.js';

// The list of them shares a document of 1 MiB with the session's memory.
const MOST_OPEN = { pending: 20, all: 40 };
// With a result beside it, this keeps a sealed action under Firestore's 1 MiB.
const LARGEST_GIVEN_BYTES = 450_000;

/** Has the tool check a call, and then refuses it or opens its action. */
export async function planCall(
  turn: OpenTurn,
  toolbox: Toolbox,
  actions: Actions,
  call: CallState,
): Promise<void> {
  const { writer, history, feed } = turn;
  feed.beginCall(call);
  const { manifest, given, grounds, plan: own } = await askForPlan(turn, toolbox, call);
  if (decidesAgain(turn, own)) return;
  const marks = markCall(call, given, grounds, own);
  const record = (standing: Standing, facts?: ResultFacts): void =>
    void recordResult(turn, call, standing, { marks, given, ...facts });

  const repeat = findRepeat(turn, { ...call, marks });
  if (repeat?.kind === 'declined') return record(writeRefusal('already_declined'));
  if (repeat?.kind === 'same') {
    const state = (repeat.result.status === 'Success' && own.input) || {};
    return record(
      { response: { ...bareResponse(repeat.result), state }, notRun: 'repeat' },
      { receipt: repeat.receipt, repeats: repeat.repeats },
    );
  }

  const isSecondTry = listUnsourced(history.conversation, call).some((first) =>
    hasSameInput(first, { ...call, marks }),
  );
  const plan = await judgePlan(turn, { ...call, given }, manifest, own, isSecondTry);
  const { objection, decisions, terms, input, unsourced } = plan;
  const provenance = traceValues(
    turn,
    toolbox.tools,
    pick(input ?? {}, Object.keys(manifest.remember)),
    unsourced,
  );
  const action = beginAction(turn, call, {
    traits: readTraits(manifest),
    given: { ...given, terms },
    input: isDeepStrictEqual(input, call.args) ? undefined : input,
    provenance,
    usesSteps: plan.usesSteps,
    decisions,
  });
  const start = (started: Action): void => {
    writer.change(actions.open(started));
    history.add({
      kind: 'start',
      step: call.step,
      index: call.index,
      marks,
      decisions,
      place: placeOf(given),
    });
  };
  const asks = objection?.status === 'NeedsConfirmation' ? objection : undefined;
  if (call.mayHaveRun && !manifest.readOnly && !asks)
    return start({ ...action, stage: 'sent', attempts: 1 });

  if (objection && !asks) {
    const standing = { response: objection, notRun: 'refused' } as const;
    // Nothing is left to follow, but the audit has what a rule refused.
    if (decisions?.some(({ verdict }) => verdict === 'refused')) {
      writer.change(actions.open({ ...end(action, standing, Date.now()), stage: 'told' }));
    }
    return record(standing, { decisions, receipt: findReceipt(turn, action, standing) });
  }
  const hindrance = findHindrance(turn, action, asks !== undefined);
  if (hindrance) return record(writeRefusal(hindrance));
  if (!asks && !repeat && !unsourced) return start(action);

  const {
    summary = fillIn(turn.phrases.goAhead, { call: describeCall(call.name, input ?? call.args) }),
    display,
  } = asks ?? {};
  const warnings = [
    repeat && turn.phrases[repeat.warning],
    unsourced && fillIn(turn.phrases.checkValues, { values: showValues(unsourced) }),
  ];
  const question = {
    summary,
    display,
    isCodes: !asks,
    warning: warnings.filter(Boolean).join('\n') || undefined,
  };
  const asked = ask(action, question, asks ?? { repairs: [], state: {}, terms }, Date.now());
  writer.change(actions.open(asked));
  recordStanding(turn, { ...call, marks, unsourced }, asked);
}

/** How many of its step's other calls the user will still be asked about, as far as can be told now. */
export async function countQuestionsToCome(
  turn: OpenTurn,
  toolbox: Toolbox,
  asked: CallState,
): Promise<number> {
  const calls = turn.history.conversation.lastStep?.calls ?? [];
  const isFirst = (call: CallState): boolean =>
    calls.find(({ name, args }) => name === call.name && isDeepStrictEqual(args, call.args)) ===
    call;
  const toCome = calls.filter(
    (call) =>
      call !== asked &&
      call.progress.stage === 'new' &&
      turn.manifests.get(call.name)?.confirm &&
      isFirst(call),
  );
  const plans = await Promise.all(toCome.map((call) => askForPlan(turn, toolbox, call)));
  return plans.filter(({ plan: { objection } }) =>
    objection?.status === 'Error' ? objection.error.code === 'prerequisite_missing' : objection,
  ).length;
}

async function askForPlan(
  turn: OpenTurn,
  toolbox: Toolbox,
  call: CallState,
): Promise<PreparedCall & { manifest: ToolManifest; plan: ToolPlan }> {
  const { writer, log, trace } = turn;
  const tool = requireTool(toolbox, turn, call.name);
  const { manifest } = tool;
  const prepared = prepareCall(turn, call, manifest);
  const request = writeTurnRequest(turn, call, manifest, prepared.given);
  const plan = prepared.refusal
    ? { objection: bareResponse(prepared.refusal) }
    : await toolbox.plan(tool, request, { log, trace, signal: writer.signal });
  return { ...prepared, manifest, plan };
}

function findHindrance(
  { history, writer, manifests }: OpenTurn,
  { given, input, traits }: Action,
  hasConfirmation: boolean,
): RefusalReason | undefined {
  if (Buffer.byteLength(JSON.stringify([given, input])) > LARGEST_GIVEN_BYTES) return 'too_large';
  const open = readStillWaiting(writer.session);
  const mayWait = traits.recover || given.terms?.approvers !== undefined;
  const pending = open.filter(({ status }) => status === 'pending');
  if (open.length >= MOST_OPEN.all || (mayWait && pending.length >= MOST_OPEN.pending))
    return 'too_many_waiting';
  // The model wrote the rest of the step believing that each side effect would go through.
  const isBehind = history.conversation.lastStep?.calls.some((other) => {
    const { status = 'Success' } = outcomeOf(other)?.result ?? {};
    return status !== 'Success' && !isLookup(other.name, manifests);
  });
  return isBehind && !hasConfirmation && !traits.readOnly ? 'behind' : undefined;
}
