import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolRequest } from '../../tool/protocol/protocol.js';
import { assign } from '../../tool/steps/journal.js';
import { unavailable } from '../../toolbox/send-call.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import type { Languages } from '../phrases/languages.js';
import type { Settings } from '../settings.js';
import {
  actionId,
  idempotencyKeyOf,
  readTraits,
  type Action,
  type ActionEvent,
  type ActionFacts,
  type CallRef,
  type Effect,
} from './action.js';
import type { MoveScope } from './actions.js';
import { SENDING_MARGIN_MS } from './stages.js';
import { writeTicket } from './tickets.js';

// An action's dealings with its tool.

export async function perform(
  effect: Effect,
  action: Action,
  toolbox: Toolbox,
  { languages }: Pick<Settings, 'languages'>,
  scope: MoveScope,
): Promise<ActionEvent> {
  if (effect.kind === 'go') {
    if (effect.afterMs) await sleep(effect.afterMs);
    return { type: 'go', waitedMs: effect.waitedMs };
  }
  const { name, attempts: attempt, traits, since } = action;
  const { attendant } = scope;
  const { kind, order } = effect;
  const tool = toolbox.find(name);
  const secrets = tool && (await attendant?.reveal(tool.manifest, action));
  const { args, context } = writeEffectRequest(action, effect, languages);
  const request = { args, context: { ...context, claims: attendant?.claims, secrets } };

  if (kind === 'check') {
    if (!tool) return { type: 'checked', plan: { objection: unavailable(name) }, traits };
    const own = await toolbox.plan(tool, request, scope);
    const plan = own.outdated
      ? own
      : ((await attendant?.judge?.(tool.manifest, action, own)) ?? own);
    return { type: 'checked', plan, traits: readTraits(tool.manifest) };
  }
  const reply = { attempt, order, sentAt: Date.now() };
  if (kind === 'send') {
    // The store was so slow that others would take this attempt for over while it is under way.
    if (reply.sentAt > since + SENDING_MARGIN_MS)
      return { type: 'answer', ...reply, answer: 'unreached' };
    return {
      type: 'answer',
      ...reply,
      answer: tool ? await toolbox.send(tool, 'run', request, scope) : 'gone',
    };
  }
  const answer = tool ? await toolbox.send(tool, kind, request, scope) : 'gone';
  const hasLostRecover = typeof answer !== 'string' && answer.manifest?.recover === false;
  return { type: 'found', ...reply, by: kind, answer: hasLostRecover ? 'gone' : answer };
}

export function writeEffectRequest(
  action: Action,
  { kind, order }: Exclude<Effect, { kind: 'go' }>,
  languages: Languages,
): ToolRequest {
  const { traits, question, approvals, doubt, journal } = action;
  const { args, context } = writeRequest(action, languages);
  const sending = kind === 'send' && {
    manifest: traits.digest,
    repeated: doubt !== undefined,
    journal: { done: [] },
  };
  return {
    args,
    context: {
      ...context,
      approvals: approvals.map(({ by, at, summary }) => ({ by, at, summary })),
      approvedSummary: question?.isCodes ? undefined : approvals[0]?.summary,
      ...sending,
      ...(journal && { journal: assign(journal, order) }),
    },
  };
}

/** What names a call to its tool is the same on every attempt, and on every later look. */
export function writeRequest(
  call: CallRef & Pick<ActionFacts, 'sessionId' | 'nonce' | 'actor' | 'given'>,
  languages: Languages,
): ToolRequest {
  const { sessionId, nonce, actor, given } = call;
  // A copy, since an in-process handler could otherwise change the history.
  const { args, state, prerequisites, terms, files, locale, timeZone } = structuredClone(given);
  const context = {
    ...{ userId: actor.userId, roles: actor.roles, state, prerequisites, terms, locale, timeZone },
    ...(actor.guest && { guest: true }),
    ...(files && { files }),
    phrases: languages.recordPhrasesFor(given),
    sessionId,
    idempotencyKey: idempotencyKeyOf(nonce, call),
    ticket: writeTicket(actionId(nonce, call)),
  };
  return { args, context };
}
