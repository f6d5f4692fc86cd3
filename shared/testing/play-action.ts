import { randomUUID } from 'node:crypto';
import { readTraits, type Action, type ActionEvent, type Effect } from '../agent/actions/action.js';
import { advance } from '../agent/actions/advance.js';
import { writeEffectRequest, writeRequest } from '../agent/actions/perform.js';
import { ask, begin, end } from '../agent/actions/stages.js';
import { Languages } from '../agent/phrases/languages.js';
import type { Log } from '../http/log.js';
import { readTrace } from '../http/trace.js';
import type { Tool } from '../tool/definition/tool.js';
import type { ToolPlan, ToolRequest, ToolResponse } from '../tool/protocol/protocol.js';
import { sendCall, sendPlan, type Silence } from '../toolbox/send-call.js';
import type { CallOptions } from './call-tool.js';

// One action through `advance`, with no store, on a clock that jumps to whatever is due next.

// What is still pending after these waits for the world, which a test's clock does not move.
const MOST_PENDING_LOOKS = 5;

export type Errand = Exclude<Effect, { kind: 'go' }>;

/** Stands between the agent and the tool. With `crash`, the agent dies before it has the answer. */
export type Courier = (
  errand: Errand,
  send: (errand?: Errand) => Promise<ToolResponse | Silence>,
  action: Action,
) => Promise<ToolResponse | Silence | 'crash'>;

/** The user approves, and then staff. It gives the action once nothing more will happen by itself. */
export async function playAction(
  tool: Tool,
  args: unknown,
  options: CallOptions,
  courier: Courier,
  log: Log,
): Promise<Action> {
  const {
    userId = 'demo',
    roles,
    state = {},
    prerequisites = {},
    locale,
    timeZone,
    claims,
    secrets,
  } = options;
  const languages = new Languages({});
  const actor = { userId, roles };
  const given = { args, state, prerequisites, locale, timeZone };
  const call = {
    step: 1,
    index: 0,
    owner: userId,
    sessionId: options.sessionId ?? 'test',
    nonce: randomUUID(),
    actor,
    given,
  };
  const scope = { log, trace: readTrace({}) };
  const attend = ({ args, context }: ToolRequest): ToolRequest => ({
    args,
    context: { ...context, claims, secrets },
  });
  async function check(request: ToolRequest): Promise<ToolPlan> {
    const plan = await sendPlan(tool, attend(request), scope);
    if (typeof plan === 'string')
      throw new Error(`The checks of ${tool.manifest.name} did not answer.`);
    return plan;
  }

  let now = Date.now();
  const traits = readTraits(tool.manifest);
  const { objection, terms, usesSteps } = await check(writeRequest(call, languages));
  const facts = {
    ...call,
    given: { ...given, terms },
    name: tool.manifest.name,
    traits,
    usesSteps,
  };
  let action = begin({ ...facts, createdAt: now, answerMs: 60_000, isAudited: false }, now);
  if (objection?.status === 'NeedsConfirmation') action = ask(action, objection, objection, now);
  else if (objection) return end(action, { response: objection, notRun: 'refused' }, now);

  async function perform(effect: Effect): Promise<ActionEvent | undefined> {
    if (effect.kind === 'go') {
      now += effect.afterMs ?? 0;
      return { type: 'go' };
    }
    const { kind, order } = effect;
    if (kind === 'check')
      return {
        type: 'checked',
        plan: await check(writeEffectRequest(action, effect, languages)),
        traits,
      };
    const send = (errand = effect): Promise<ToolResponse | Silence> => {
      const route = errand.kind === 'recover' || errand.kind === 'cancel' ? errand.kind : 'run';
      return sendCall(tool, route, attend(writeEffectRequest(action, errand, languages)), scope);
    };
    const answer = await courier(effect, send, action);
    if (answer === 'crash') return undefined;
    const reply = { attempt: action.attempts, order, sentAt: now, answer };
    return kind === 'send' ? { type: 'answer', ...reply } : { type: 'found', by: kind, ...reply };
  }

  let event: ActionEvent | undefined = action.stage === 'asked' ? undefined : { type: 'go' };
  for (;;) {
    while (event) {
      const moved: ReturnType<typeof advance> = advance(action, event, now);
      action = moved.action;
      event = moved.effect ? await perform(moved.effect) : undefined;
    }
    const { stage, tries, dueAt } = action;
    if (
      stage === 'ended' ||
      stage === 'stuck' ||
      (stage === 'pending' && tries > MOST_PENDING_LOOKS)
    )
      return action;
    if (stage === 'asked') {
      action = advance(action, { type: 'approve', actor }, now).action;
      event = { type: 'go' };
    } else if (stage === 'withStaff') {
      event = { type: 'staffAnswer', approve: true, by: `staff-for-${userId}` };
    } else {
      now = Math.max(now + 1, dueAt);
      event = { type: 'look' };
    }
  }
}
