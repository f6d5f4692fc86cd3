import { withFields } from '../../http/log.js';
import { failure, type Failure } from '../../result/envelope.js';
import type { ToolManifest } from '../../tool/manifest/manifest.js';
import { bareResponse, type ToolPlan } from '../../tool/protocol/protocol.js';
import { logDecision, mergeDecisions } from '../../tool/rules/decision.js';
import type { GuardedValue } from '../../tool/rules/guarded-values.js';
import type { Tool } from '../../tool/tool.js';
import { actionId, type CallRef, type Given } from '../actions/action.js';
import { applyRules, judgeBudget } from '../actions/holds.js';
import { stale } from '../actions/refusals.js';
import type { Provenance } from '../sessions/memory.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { Sources, USER } from './sources/sources.js';

// The rules that only the agent can keep, since they need the conversation or the user's totals.

/** Adds what they find to a plan, before its call is begun or put to the user. */
export async function judgePlan(
  turn: OpenTurn,
  call: CallRef & { given: Given },
  { name, logOnly }: ToolManifest,
  plan: ToolPlan,
): Promise<ToolPlan> {
  const { writer, log } = turn;
  const { given } = call;
  const { guarded = [], terms, objection } = plan;
  const charge = objection?.status === 'Error' ? undefined : terms?.charge;
  const { owner, nonce } = writer.session;
  const claimant = { id: actionId(nonce, call), owner };

  const { decisions, refusal } = await applyRules(logOnly, [
    given.freshUntil && ['withinSeconds', () => stale(name, given, Date.now())],
    guarded.length > 0 && ['from', () => findUnsourced(openSources(turn), guarded)],
    charge && [
      'budget',
      () => writer.preview((draft) => judgeBudget(draft, writer.database, claimant, charge)),
    ],
  ]);
  for (const decision of decisions) logDecision(withFields(log, { tool: name }), decision);
  return {
    ...plan,
    objection: refusal ? bareResponse(refusal) : objection,
    decisions: mergeDecisions(plan.decisions, decisions),
  };
}

/** Where each of these values came from. Nothing, for an agent that guards none. */
export function traceValues(
  turn: OpenTurn,
  tools: readonly Tool[],
  values: Record<string, unknown>,
): Record<string, Provenance> | undefined {
  const manifests = tools.map(({ manifest }) => manifest);
  if (Object.keys(values).length === 0 || !manifests.some(({ from }) => from)) return undefined;
  const sources = openSources(turn);
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, sources.trace(value, manifests)]),
  );
}

function openSources({ history, memory }: OpenTurn): Sources {
  return new Sources(history.conversation, memory.listRecalled());
}

function findUnsourced(sources: Sources, guarded: GuardedValue[]): Failure | undefined {
  const values = guarded.filter((value) => !sources.vouchFor(value));
  if (values.length === 0) return undefined;
  const byPath = new Map(values.map(({ path, sources }) => [path, sources]));
  const issues = [...byPath].map(([path, sources]) => ({
    path,
    message: `"${path}" must be ${sources.map(describeSource).join(', or ')}, and this one is not.`,
  }));
  const ways = [...new Set([...byPath.values()].flat().map(describeWay))];
  return failure('unsourced_argument', issues.map(({ message }) => message).join(' '), {
    issues,
    instructions: [
      `If you miscopied it, call again with the exact value. Otherwise ${ways.join(', or ')}. Never make one up, or take one from other text.`,
    ],
  });
}

function describeSource(source: string): string {
  if (source === USER) return 'a value that the user typed';
  const [tool, ...field] = source.split('.');
  return `a whole ${field.join('.') || 'value'} in a result of ${tool}`;
}

function describeWay(source: string): string {
  return source === USER ? 'ask the user to type it' : `call ${source.split('.')[0]} to find it`;
}
