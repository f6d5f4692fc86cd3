import type { Receipt } from '../../api/agent-api.js';
import { toActor } from '../../auth/identity.js';
import { pending, unknownOutcome, withInstructions } from '../../result/envelope.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import { digest } from '../../values/digest.js';
import { isRecord } from '../../values/json.js';
import {
  actionId,
  callId,
  canCancel,
  listSteps,
  type Action,
  type ActionFacts,
  type Given,
  type Standing,
} from '../actions/action.js';
import type { Actions, Attendant } from '../actions/actions.js';
import { advance } from '../actions/advance.js';
import { readStatus, writeReceipt } from '../actions/receipts.js';
import { writeRefusal, type Withdrawal } from '../actions/refusals.js';
import { ask, begin } from '../actions/stages.js';
import { presumeTraits } from '../actions/upgrade.js';
import type { CallState } from '../conversation/conversation.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { listWaiting } from '../sessions/waiting-list.js';
import { cannotOpen } from '../storage/problems.js';
import { recordResult } from './results.js';
import { judgePlan } from './rules.js';
import { WITHDRAW_REQUEST } from './withdraw-request.js';

// Where a turn meets an action. The log knows that it began and how it stands, and no more.

export function beginAction(
  { writer, actor, settings }: OpenTurn,
  { step, index, name, createdAt }: CallState,
  facts: Pick<ActionFacts, 'traits' | 'given' | 'input' | 'provenance' | 'decisions' | 'usesSteps'>,
): Action {
  const { owner, nonce } = writer.session;
  const home = { owner, nonce, sessionId: writer.sessionId, actor: toActor(actor) };
  const rules = {
    isGuests: actor.guest,
    answerMs: settings.limits.confirmationSeconds * 1000,
    isAudited: settings.audit !== undefined,
  };
  return begin(
    { step, index, name, createdAt: +createdAt, ...home, ...rules, ...facts },
    Date.now(),
  );
}

/** Moves a call's action until it has something to tell. With a `reason`, it is not to begin. */
export async function actOnCall(
  turn: OpenTurn,
  actions: Actions,
  call: CallState,
  reason?: Withdrawal,
): Promise<void> {
  const { writer, cards, actor, feed, log, trace } = turn;
  const hasBegun = call.progress.stage === 'started';
  if (hasBegun) feed.beginCall(call);
  const id = actionId(writer.session.nonce, call);
  const stored = await writer.preview((draft) => actions.read(draft, id));
  if (!stored) writer.change(actions.open(adoptCall(turn, call)));
  if (stored === 'sealed' && reason) {
    // The session must be able to go on without it.
    cannotOpen(log, 'An action');
    return void recordResult(
      turn,
      call,
      hasBegun ? { response: bareResponse(unknownOutcome()) } : writeRefusal(reason),
    );
  }

  const attendant: Attendant = {
    claims: actor.claims,
    reveal: (manifest, { given }) => cards.reveal(manifest, given.args),
    judge: (manifest, action, plan) => judgePlan(turn, action, manifest, plan),
  };
  const scope = { log, trace, signal: writer.signal, attendant };
  if (reason) await actions.move(writer, id, { type: 'withdraw', reason }, scope);
  const action = (await actions.move(writer, id, { type: 'resume' }, scope)) as Action;
  // A failure speaks only for the attempts so far.
  if (action.standing && readStatus(action.standing) === 'not_done')
    writer.change(actions.requireNoNewAttempt(action));
  recordStanding(turn, call, action);
}

export function recordStanding(turn: OpenTurn, call: CallState, action: Action): void {
  const { writer, manifests } = turn;
  const { step, index, name } = call;
  const { id, news, stage, endsAt, given, decisions, provenance, question } = action;
  // The tool may have asked anew since the call was planned, and a repeat is compared with that.
  const marks =
    call.marks && question && !question.isCodes
      ? { ...call.marks, summary: digest(question.summary) }
      : call.marks;
  const input = action.input ?? given.args;
  // A job may have taken its steps further meanwhile, and have nothing to tell yet.
  const standing = action.standing ?? {
    response: bareResponse(action.journal ? pending() : unknownOutcome()),
  };
  const { status, repairs } = standing.response;
  const canWithdraw = stage === 'withStaff' || (stage === 'pending' && canCancel(action));
  const hint = `If the user takes it back, call ${WITHDRAW_REQUEST.name} with the id "${callId(call)}".`;
  const response = {
    ...withInstructions(
      standing.response,
      canWithdraw && !manifests.has(WITHDRAW_REQUEST.name) ? [hint] : [],
    ),
    state: status === 'Success' && isRecord(input) ? input : {},
    repairedArgs: repairs.length > 0 || stage === 'asked' ? input : undefined,
  };
  const facts =
    stage === 'asked'
      ? { answerBy: endsAt, place: placeOf(given), unsourced: call.unsourced }
      : { receipt: findReceipt(turn, action, standing) };
  const { receipt, display } = recordResult(
    turn,
    call,
    { ...standing, response },
    {
      ...facts,
      marks,
      decisions,
      given,
      provenance,
      tells: { id, news },
      steps: listSteps(action),
    },
  );
  if (stage === 'asked' || stage === 'ended') return;
  listWaiting(writer, {
    ...{ step, index, name, marks, receipt, display, endsAt, canCancel: canCancel(action) },
    status: status === 'Pending' ? 'pending' : 'unknown',
    since: writer.session.nextSequence - 1,
    createdAt: Date.now(),
    itemId: stage === 'withStaff' ? action.itemId : undefined,
  });
}

export function placeOf({ locale, timeZone }: Given): CallState['place'] {
  return { locale, timeZone };
}

/** Beside the model's reply, a receipt with nothing of its own to say is worth it only for a doubt. */
export function findReceipt(
  { phrases }: OpenTurn,
  action: Action,
  standing: Standing,
): Receipt | undefined {
  const { isVague, ...receipt } = writeReceipt(action, standing, phrases);
  if (action.traits.readOnly && receipt.status !== 'pending') return undefined;
  return isVague && receipt.status !== 'unknown' && !standing.isPartlyDone ? undefined : receipt;
}

/** The action of a call that was asked or begun before there were any, from the log. */
function adoptCall(turn: OpenTurn, call: CallState): Action {
  const { progress, frozen, decisions, shown } = call;
  const given = { state: {}, prerequisites: {}, ...frozen, args: frozen?.args ?? call.args };
  const traits = presumeTraits(turn.manifests.get(call.name));
  let action = beginAction(turn, call, { traits, given, decisions });
  for (const { summary, display, at, approvedAt } of shown) {
    action = ask(action, { summary, display }, { repairs: [], state: {}, terms: given.terms }, +at);
    // The log has judged whether it came in time.
    const approval = { type: 'approve', actor: action.actor } as const;
    if (approvedAt) action = advance({ ...action, endsAt: Infinity }, approval, +approvedAt).action;
  }
  const wasSent =
    progress.stage === 'started' && progress.sequence < turn.resumedAt && !given.terms?.approvers;
  return wasSent ? { ...action, stage: 'sent', attempts: 1, isReserved: true } : action;
}
