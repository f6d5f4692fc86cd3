import { setTimeout as sleep } from 'node:timers/promises';
import type { ToolRequest } from '../../tool/protocol/protocol.js';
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
import { SENDING_MARGIN_MS } from './sending.js';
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
  const { name, attempts: attempt, given, traits, question, approvals, doubt } = action;
  const { attendant } = scope;
  const tool = toolbox.find(name);
  const { args, context: own } = writeRequest(action, languages);
  const context = {
    ...own,
    claims: attendant?.claims,
    approvals: approvals.map(({ by, at, summary }) => ({ by, at, summary })),
    approvedSummary: question?.isCodes ? undefined : approvals[0]?.summary,
  };
  const secrets = tool && attendant?.reveal(tool.manifest, given.args);

  switch (effect.kind) {
    case 'check': {
      if (!tool) return { type: 'checked', plan: { objection: unavailable(name) }, traits };
      const { manifest } = tool;
      const own = await toolbox.plan(tool, { args, context: { ...context, secrets } }, scope);
      const plan = attendant && !own.outdated ? await attendant.judge(manifest, action, own) : own;
      return { type: 'checked', plan, traits: readTraits(manifest) };
    }
    case 'send': {
      if (!tool) return { type: 'answer', attempt, answer: 'gone' };
      // The store was so slow that others would take this attempt for over while it is under way.
      if (Date.now() > action.since + SENDING_MARGIN_MS)
        return { type: 'answer', attempt, answer: 'unreached' };
      const sending = {
        ...context,
        secrets,
        manifest: traits.digest,
        repeated: doubt !== undefined,
      };
      return {
        type: 'answer',
        attempt,
        answer: await toolbox.send(tool, 'run', { args, context: sending }, scope),
      };
    }
    default: {
      const by = effect.kind;
      const answer = tool ? await toolbox.send(tool, by, { context }, scope) : 'gone';
      const hasLostRecover = typeof answer !== 'string' && answer.manifest?.recover === false;
      return { type: 'found', attempt, by, answer: hasLostRecover ? 'gone' : answer };
    }
  }
}

/** What names a call to its tool is the same on every attempt, and on every later look. */
export function writeRequest(
  call: CallRef & Pick<ActionFacts, 'sessionId' | 'nonce' | 'actor' | 'given'>,
  languages: Languages,
): ToolRequest {
  const { sessionId, nonce, actor, given } = call;
  // A copy, since an in-process handler could otherwise change the history.
  const { args, state, prerequisites, terms, locale, timeZone } = structuredClone(given);
  const context = {
    ...{ userId: actor.userId, roles: actor.roles, state, prerequisites, terms, locale, timeZone },
    phrases: languages.recordPhrasesFor(given),
    sessionId,
    idempotencyKey: idempotencyKeyOf(nonce, call),
    ticket: writeTicket(actionId(nonce, call)),
  };
  return { args, context };
}
