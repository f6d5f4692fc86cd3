import type { Receipt } from '../../api/agent-api.js';
import type { Repair } from '../../coerce/repair-args.js';
import { splitEnvelope, type Envelope } from '../../result/envelope.js';
import { isFitDisplay } from '../../tool/protocol/display.js';
import { cutResult, keepWhole } from '../../toolbox/cut-result.js';
import { isRecord, shorten } from '../../values/json.js';
import { fillIn } from '../../values/locale.js';
import type { AgentPhrases } from '../phrases/english.js';
import { maskSealed } from '../storage/mask.js';
import { callId, type Action, type CallRef, type Standing } from './action.js';

// What the user is told of an action. The status is always code's, whoever wrote the words.

const LONGEST = { text: 1000, handOverNote: 4000, repairs: 100 };

const PHRASES = {
  done: ['done', 'earlierDone'],
  not_done: ['notDone', 'earlierNotDone'],
  partly_done: ['partlyDone', 'earlierPartlyDone'],
  pending: ['pending', 'earlierPending'],
  unknown: ['unknown', 'earlierUnknown'],
} as const;

export type EffectStatus = 'done' | 'pending' | 'unknown';

/** Of a side effect whose handler was reached. Nothing, if it did not happen. */
export function readEffectStatus(result: Envelope): EffectStatus | undefined {
  if (result.status === 'Pending') return 'pending';
  if (result.status === 'Success') return 'done';
  // A handler that threw may have done its work first.
  const threw = result.status === 'Error' && result.error.code === 'internal';
  return threw || result.status === 'Unknown' ? 'unknown' : undefined;
}

export function readStatus({ response, notRun, isPartlyDone }: Standing): Receipt['status'] {
  if (isPartlyDone) return 'partly_done';
  return (notRun ? undefined : readEffectStatus(response)) ?? 'not_done';
}

/** In the tool's words, or else quoting what the person saw. With neither, it has no words of its own. */
export function writeReceipt(
  call: CallRef & Pick<Action, 'question' | 'refusal'>,
  standing: Standing,
  phrases: AgentPhrases,
): Receipt & { isVague: boolean } {
  const status = readStatus(standing);
  const [quoting, vague] = PHRASES[status];
  const { question, refusal } = call;
  const summary = question && shorten(question.summary, LONGEST.text);
  const note = refusal?.note && fillIn(phrases.staffNote, { note: refusal.note });
  const quoted = summary && [fillIn(phrases[standing.phrase ?? quoting], { summary }), note];
  const own = standing.response.receipt?.trim() && standing.response.receipt;
  const text = own || (quoted && quoted.filter(Boolean).join(' '));
  return { id: callId(call), status, text: text || phrases[vague], isVague: !text };
}

/** A tool's answer, no larger than a document can hold. The call has happened, so this must not fail. */
export function trimAnswer(envelope: Envelope): Envelope {
  const { forModel, receipt, display, handOver, identify, quiet, endsTurn } =
    splitEnvelope(envelope);
  const note = handOver?.note && shorten(handOver.note, LONGEST.handOverNote);
  return {
    ...(forModel.status === 'Success' ? keepWhole(forModel) : cutResult(forModel)),
    receipt: receipt && shorten(receipt, LONGEST.text),
    display: isFitDisplay(maskSealed(display)) ? display : undefined,
    ...(identify && { identify }),
    ...(quiet && { quiet }),
    ...(endsTurn && { endsTurn }),
    ...(handOver && { handOver: { ...handOver, note } }),
  };
}

export function trimRepairs(repairs: Repair[]): Repair[] {
  return repairs
    .slice(0, LONGEST.repairs)
    .map(({ path, rule }) => ({ path: shorten(path, 200), rule }));
}

/** A call in words that code can write without knowing its tool. */
export function describeCall(name: string, args: unknown): string {
  const values = Object.entries(isRecord(args) ? args : {}).map(
    ([key, value]) => `${key}: ${JSON.stringify(value)}`,
  );
  return values.length > 0 ? `${name} (${shorten(values.join(', '), LONGEST.text)})` : name;
}
