import { failure, type Failure } from '../../result/envelope.js';
import { isPlainRead, type Manifests, type ToolManifest } from '../../tool/protocol/manifest.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import type { Standing } from '../actions/action.js';
import { writeRefusal, type RefusalReason, type Withdrawal } from '../actions/refusals.js';
import { FIND_TOOLS } from '../calls/find-tools.js';
import { orderCalls } from '../calls/order-calls.js';
import { listUnsourced } from '../calls/rules.js';
import { WITHDRAW_REQUEST } from '../calls/withdraw-request.js';
import {
  listEnded,
  type CallState,
  type Conversation,
  type EndedCall,
} from '../conversation/conversation.js';

const MOST_CALLS_PER_STEP = 20;

/** One thing that a turn does next. */
export type Move =
  | { kind: 'read'; calls: CallState[] }
  /** Has the tool check a call, and then refuses it or opens its action. */
  | { kind: 'plan'; call: CallState }
  /** Moves a call's action on. With a `reason`, it is not to begin. */
  | { kind: 'act'; call: CallState; reason?: Withdrawal }
  | { kind: 'withdraw' | 'findTools'; call: CallState }
  | { kind: 'refuse'; call: CallState; standing: Standing }
  | { kind: 'askPerson'; call: CallState; summary: string; until?: number }
  | { kind: 'askModel'; textOnly: boolean }
  /** Ends a turn whose last call has said that its receipt is answer enough. */
  | { kind: 'readReceipts' }
  /** Ends a turn of a conversation that staff have. */
  | { kind: 'standBy' }
  /** Ends a turn without the model: one that was interrupted, or news that gets no answer. */
  | { kind: 'close' };

/** Why a turn only settles what it began: the user has written since, or it is too old to go on. */
export type Closure = 'overtaken' | 'interrupted' | 'lapsed';

export interface Situation {
  conversation: Conversation;
  /** The tools that this caller may use. */
  manifests: Manifests;
  /** Some of them are on demand. */
  canFindTools?: boolean;
  closing?: Closure;
  /** Staff have the conversation, so nothing new begins and the model is not asked. */
  handedOver: boolean;
  isOutOfTime: boolean;
  stepsPerTurn: number;
}

/** What to do next, or nothing when the turn has ended. Any instance comes to the same answer. */
export function nextMove(situation: Situation): Move | undefined {
  const { conversation, manifests, closing, handedOver, stepsPerTurn } = situation;
  const turn = conversation.turns.at(-1);
  if (turn?.reply) return undefined;

  const unfinished = orderCalls(conversation.lastStep?.calls ?? [], manifests).filter(
    ({ progress }) => progress.stage !== 'ended',
  );
  // What has begun or been called off comes first, wherever it stands in the step.
  const decided = unfinished.find(
    ({ progress }) => progress.stage === 'started' || progress.stage === 'cancelled',
  );
  const call = decided ?? (turn?.news ? undefined : unfinished[0]);
  if (call) return moveCall(call, unfinished, situation);

  if (turn?.news) {
    // A confirmation that is still open stays so, and the model cannot be asked past it.
    const mayAnswer = turn.news.wantsAnswer && unfinished.length === 0 && !closing && !handedOver;
    return mayAnswer ? { kind: 'askModel', textOnly: true } : { kind: 'close' };
  }
  if (handedOver && (!closing || closing === 'lapsed')) return { kind: 'standBy' };
  if (closing) return { kind: 'close' };
  if (isSelfExplaining(conversation)) return { kind: 'readReceipts' };
  return { kind: 'askModel', textOnly: (turn?.steps ?? 0) >= stepsPerTurn };
}

/** A call that went wrong and has no receipt is still for the model to tell. */
function isSelfExplaining({ turns, exchanges }: Conversation): boolean {
  const { endsTurn, receipt, step } = turns.at(-1)?.results.at(-1) ?? {};
  const calls = listEnded(exchanges.at(-1)).filter((call) => call.step === step);
  const isTold = ({ outcome }: EndedCall): unknown =>
    outcome.receipt ?? outcome.result.status === 'Success';
  return Boolean(endsTurn && receipt) && calls.length > 0 && calls.every(isTold);
}

function moveCall(call: CallState, unfinished: CallState[], situation: Situation): Move {
  const { manifests, closing, handedOver, isOutOfTime } = situation;
  const { name, index, progress } = call;
  const refuse = (reason: RefusalReason): Move => ({
    kind: 'refuse',
    call,
    standing: writeRefusal(reason),
  });
  const hindrance =
    closing === 'lapsed' ? 'interrupted' : (closing ?? (handedOver ? 'handed_over' : undefined));

  if (progress.stage === 'cancelled') {
    return call.shown.length === 0
      ? refuse('overtaken')
      : { kind: 'act', call, reason: progress.reason };
  }
  if (progress.stage === 'started') return { kind: 'act', call, reason: closing && hindrance };
  if (progress.stage === 'asked') {
    const { summary, until } = progress;
    return hindrance
      ? { kind: 'act', call, reason: hindrance }
      : { kind: 'askPerson', call, summary, until };
  }

  const manifest = manifests.get(name);
  if (call.mayHaveRun && manifest && !manifest.readOnly) return { kind: 'plan', call };
  if (hindrance) return refuse(closing ? 'interrupted' : hindrance);
  const turnAway = (refusal: Failure): Move => ({
    kind: 'refuse',
    call,
    standing: { response: bareResponse(refusal), notRun: 'refused' },
  });
  const isSearch = name === FIND_TOOLS.name && situation.canFindTools;
  if (!manifest && name !== WITHDRAW_REQUEST.name && !isSearch) {
    const advice = situation.canFindTools
      ? `Look for one with ${FIND_TOOLS.name}.`
      : `The tools are: ${[...manifests.keys()].join(', ')}.`;
    return turnAway(failure('unknown_tool', `There is no tool named ${name}. ${advice}`));
  }
  if (index >= MOST_CALLS_PER_STEP) {
    const message = `Only ${MOST_CALLS_PER_STEP} calls are made at a time. Make this one again.`;
    return turnAway(failure('too_many_calls', message, { retryable: true }));
  }
  if (isOutOfTime) return refuse('out_of_time');
  if (!manifest) return { kind: isSearch ? 'findTools' : 'withdraw', call };
  const reads = gatherReads(unfinished, situation);
  return reads.length > 0 ? { kind: 'read', calls: reads } : { kind: 'plan', call };
}

/** The reads at the head of the line, as long as none could change what another is given. */
function gatherReads(unfinished: CallState[], { manifests, conversation }: Situation): CallState[] {
  const gathered: ToolManifest[] = [];
  for (const call of unfinished) {
    const { name, index, progress } = call;
    const manifest = manifests.get(name);
    if (!manifest || !isPlainRead(manifest)) break;
    // A second try may have to be put to the user.
    if (manifest.from && listUnsourced(conversation, call).length > 0) break;
    if (progress.stage !== 'new' || index >= MOST_CALLS_PER_STEP) break;
    if (gathered.some((earlier) => dependsOn(manifest, earlier))) break;
    gathered.push(manifest);
  }
  return unfinished.slice(0, gathered.length);
}

function dependsOn({ after, remember, from = {} }: ToolManifest, earlier: ToolManifest): boolean {
  const sharesValue = Object.keys(remember).some((name) => Object.hasOwn(earlier.remember, name));
  const sources = Object.values(from)
    .flat()
    .map((source) => source.split('.')[0]);
  return sharesValue || after.includes(earlier.name) || sources.includes(earlier.name);
}
