import type { StopReason } from '../../api/agent-api.js';
import type { EffectStatus } from '../actions/receipts.js';
import type { AgentPhrases } from '../phrases/english.js';
import type { AnswerWords } from './typed-answer.js';

type Sentence = Exclude<keyof AgentPhrases, keyof AnswerWords>;

const NOTICES: Record<StopReason, [cause: Sentence, advice?: Sentence]> = {
  blocked: ['blocked', 'reword'],
  safety: ['filtered', 'reword'],
  too_long: ['tooLong', 'askForLess'],
  cut_off: ['cutOff', 'askAgain'],
  no_answer: ['noAnswer', 'askAgain'],
  time_limit: ['timeLimit'],
  model_unavailable: ['modelUnavailable'],
  withheld: ['withheld', 'reword'],
  handed_over: ['handedOver'],
  interrupted: ['interrupted'],
  lapsed: ['lapsed', 'askAgain'],
};

/** The reply when the model gives none. It owns up to side effects, lest the user ask twice. */
export function writeNotice(
  reason: StopReason,
  effects: EffectStatus[],
  phrases: AgentPhrases,
): string {
  const [cause, advice] = NOTICES[reason];
  const sentences = [
    phrases[cause],
    effects.includes('done') && phrases.someDone,
    effects.includes('pending') && phrases.somePending,
    effects.includes('unknown') && phrases.someUnknown,
    effects.length === 0 && advice && phrases[advice],
  ];
  return sentences.filter(Boolean).join(' ');
}
