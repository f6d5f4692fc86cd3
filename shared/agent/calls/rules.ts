import { withFields } from '../../http/log.js';
import { failure, type Failure } from '../../result/envelope.js';
import type { Tool } from '../../tool/definition/tool.js';
import { logDecision, mergeDecisions } from '../../tool/protocol/decision.js';
import type { GuardedValue } from '../../tool/protocol/guarded-value.js';
import type { ToolManifest } from '../../tool/protocol/manifest.js';
import { bareResponse, type ToolPlan } from '../../tool/protocol/protocol.js';
import { actionId, type CallRef, type Given } from '../actions/action.js';
import { applyRules, judgeBudget } from '../actions/holds.js';
import { stale } from '../actions/refusals.js';
import {
  callsOf,
  outcomeOf,
  type CallState,
  type Conversation,
} from '../conversation/conversation.js';
import type { Provenance } from '../sessions/memory.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { PAGE, Sources, USER } from './sources/sources.js';

// The rules that only the agent can keep, since they need the conversation or the user's totals.

const UNSOURCED = 'unsourced_argument';
// The user is shown the whole of a value, or nothing of it.
const LONGEST_SHOWN = 1000;

export interface JudgedPlan extends ToolPlan {
  /** Values that the model insists on. The user's approval is to be their source. */
  unsourced?: GuardedValue[];
}

/** Adds what they find to a plan, before its call is begun or put to the user. */
export async function judgePlan(
  turn: OpenTurn,
  call: CallRef & { given: Given },
  { name, logOnly }: ToolManifest,
  plan: ToolPlan,
  isSecondTry = false,
): Promise<JudgedPlan> {
  const { writer, log } = turn;
  const { given } = call;
  const { guarded = [], terms, objection } = plan;
  const charge = objection?.status === 'Error' ? undefined : terms?.charge;
  const { owner, nonce } = writer.session;
  const claimant = { id: actionId(nonce, call), owner, isGuests: turn.actor.guest };

  let unsourced: GuardedValue[] | undefined;
  async function judgeSources(): Promise<Failure | undefined> {
    const sources = openSources(turn);
    const vouched = await Promise.all(guarded.map((value) => sources.vouchFor(value)));
    const values = guarded.filter((_, index) => !vouched[index]);
    if (values.length === 0) return undefined;
    const mayAsk =
      values.every(({ sources }) => sources.includes(USER)) &&
      showValues(values).length <= LONGEST_SHOWN;
    if (!mayAsk || !isSecondTry) return refuseUnsourced(values, mayAsk);
    unsourced = values;
    return undefined;
  }

  const { decisions, refusal } = await applyRules(logOnly, [
    given.freshUntil && ['withinSeconds', () => stale(name, given, Date.now())],
    guarded.length > 0 && ['from', judgeSources],
    charge && [
      'budget',
      () => writer.preview((draft) => judgeBudget(draft, writer.database, claimant, charge)),
    ],
  ]);
  for (const decision of decisions) logDecision(withFields(log, { tool: name }), decision);
  return {
    ...plan,
    unsourced,
    objection: refusal ? bareResponse(refusal) : objection,
    decisions: mergeDecisions(plan.decisions, decisions),
  };
}

/** The calls of its tool that the model has seen refused for want of a source. */
export function listUnsourced({ exchanges }: Conversation, { name, step }: CallState): CallState[] {
  return exchanges.flatMap(callsOf).filter((earlier) => {
    const { result } = outcomeOf(earlier) ?? {};
    return (
      earlier.name === name &&
      earlier.step !== step &&
      result?.status === 'Error' &&
      result.error.code === UNSOURCED
    );
  });
}

/** Where each of these values came from. Nothing, for an agent that guards none. */
export function traceValues(
  turn: OpenTurn,
  tools: readonly Tool[],
  values: Record<string, unknown>,
  toBeApproved: GuardedValue[] = [],
): Record<string, Provenance> | undefined {
  const manifests = tools.map(({ manifest }) => manifest);
  if (Object.keys(values).length === 0 || !manifests.some(({ from }) => from)) return undefined;
  const sources = openSources(turn);
  sources.presumeApproved(toBeApproved);
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, sources.trace(value, manifests)]),
  );
}

function openSources({ history, memory, settings, actor }: OpenTurn): Sources {
  return new Sources(
    history.conversation,
    memory.listRecalled(),
    settings.languages.placeOf(actor),
  );
}

/** Quoted and on one line, with nothing invisible, since the model wrote them. */
export function showValues(values: GuardedValue[]): string {
  const escape = (hidden: string): string => `\\u{${hidden.codePointAt(0)?.toString(16)}}`;
  const show = ({ value, currency }: GuardedValue): string =>
    currency ? `${value} ${currency}` : JSON.stringify(value);
  return values
    .map((one) => `${one.path}: ${show(one)}`)
    .join(', ')
    .replace(/[\p{C}\p{Zl}\p{Zp}]/gu, escape);
}

function refuseUnsourced(values: GuardedValue[], mayAsk: boolean): Failure {
  const byPath = new Map(values.map(({ path, sources }) => [path, sources]));
  const issues = [...byPath].map(([path, sources]) => ({
    path,
    message: `"${path}" must be ${sources.map(describeSource).join(', or ')}, and this one is not.`,
  }));
  const ways = [...new Set([...byPath.values()].flat().map(describeWay))];
  return failure(UNSOURCED, issues.map(({ message }) => message).join(' '), {
    issues,
    instructions: [
      `If you miscopied it, call again with the exact value. Otherwise ${ways.join(', or ')}. Never make one up, or take one from other text.`,
      ...(mayAsk
        ? [
            'If it is what the user meant, put another way, make this very call again. They will be asked to confirm it.',
          ]
        : []),
    ],
  });
}

function describeSource(source: string): string {
  if (source === USER) return 'a value that the user typed';
  const [tool, ...field] = source.split('.');
  return `a whole ${field.join('.') || 'value'} ${tool === PAGE ? "on the user's page" : `in a result of ${tool}`}`;
}

function describeWay(source: string): string {
  const [tool] = source.split('.');
  if (tool === PAGE) return 'ask the user to open its page';
  return source === USER ? 'ask the user to type it' : `call ${tool} to find it`;
}
