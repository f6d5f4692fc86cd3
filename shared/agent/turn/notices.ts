import type { StopReason } from '../api.js';
import type { ActiveTurn } from './active-turn.js';
import { listEffects } from './make-call.js';

const NOTICES: Record<StopReason, string> = {
  blocked: 'That message could not be processed. Please put it another way.',
  safety: 'The answer was stopped by a content filter. Please put it another way.',
  too_long: 'The answer was too long to finish. Please ask for less at a time.',
  cut_off: 'The answer was cut off. Please ask again.',
  no_answer: 'I could not come up with an answer. Please ask again.',
  time_limit: 'This took too long, so I stopped.',
  model_unavailable: 'I cannot go on right now.',
  interrupted: 'I was interrupted before I could answer.',
};

/** The reply when the model gives none. It owns up to side effects, lest the user ask twice. */
export function writeNotice(turn: ActiveTurn, reason: StopReason): string {
  const effects = listEffects(turn, turn.start).map(({ name, result }) =>
    result.status === 'Success' ? `${name} was done.` : `${name} may or may not have been done.`,
  );
  return [NOTICES[reason], ...new Set(effects)].join(' ');
}

/** What the user is told ahead of the reply, whatever the model makes of their message. */
export function writePreface({ entries, start }: ActiveTurn): string {
  const opening = entries.find(({ sequence }) => sequence === start);
  const mistyped = opening?.kind === 'user' && opening.mistypedCard;
  return mistyped ? 'That card number is not valid. Please check it for a mistyped digit.\n\n' : '';
}
