import { callId } from '../../shared/agent/actions/action.js';
import {
  callsOf,
  type CallState,
  type Opening,
  type TurnState,
} from '../../shared/agent/conversation/conversation.js';
import type { Logged, ResultEntry } from '../../shared/agent/conversation/entry.js';
import { PARAGRAPH_BREAK } from '../../shared/agent/conversation/views.js';
import type { Display, Receipt, RuleDecision } from '../../shared/api/agent-api.js';
import type { Envelope } from '../../shared/result/envelope.js';
import type { Answer } from './find-answers.js';
import type { SessionRecord } from './read-session.js';

const VERDICTS: Record<Answer['verdict'], string> = {
  approved: 'approved',
  declined: 'declined',
  expired: 'approved too late',
  early: 'no approval, since it came before the summary',
};

/** One moment of a turn. None of its text is safe to print yet. */
export interface Happening {
  sequence: number;
  at: Date;
  label: string;
  /** What somebody said, which may have several lines. */
  text?: string;
  notes?: string[];
}

export function listHappenings(record: SessionRecord, turn: TurnState): Happening[] {
  const { turns, exchanges } = record.conversation;
  const end = turns.find(({ start }) => start > turn.start)?.start ?? Infinity;
  const isInTurn = (sequence: number): boolean => sequence >= turn.start && sequence < end;
  const calls = callsOf(exchanges.findLast(({ start }) => start <= turn.start));
  return [
    ...turn.openings.map((opening) => describeOpening(record, opening)),
    ...calls.filter(({ step }) => isInTurn(step)).map(describeCall),
    ...calls.flatMap(describeStart).filter(({ sequence }) => isInTurn(sequence)),
    ...turn.results.map((entry) => describeResult(entry, calls)),
    ...describeReply(turn),
  ].sort((first, second) => first.sequence - second.sequence);
}

function describeOpening({ answers }: SessionRecord, opening: Opening): Happening {
  const { sequence, createdAt: at, role, text, outcome, handBack, by } = opening;
  if (outcome) {
    const label = `← ${callId(outcome)} ${outcome.name}, later: ${formatEnvelope(outcome.result)}`;
    return { sequence, at, label, notes: listShown([outcome.receipt], [outcome.display]) };
  }
  if (by !== undefined) return { sequence, at, label: 'staff>', text, notes: [`by ${by}`] };
  if (handBack) {
    const { note } = handBack;
    return { sequence, at, label: 'hand-back>', text, notes: note ? [`note: ${note}`] : [] };
  }
  const answer = answers.get(sequence);
  const notes = answer ? [`${VERDICTS[answer.verdict]}: ${answer.summary}`] : [];
  return { sequence, at, label: `${role}>`, text, notes };
}

function describeCall(call: CallState): Happening {
  const { step, createdAt, name, written, args, progress } = call;
  const notes = written.name === name ? [] : [`the model wrote the name as ${written.name}`];
  if (progress.stage === 'new') notes.push('has not started');
  if (progress.stage === 'cancelled') notes.push(`will not run: ${progress.reason}`);
  const label = `→ ${callId(call)} ${name} ${JSON.stringify(args)}`;
  return { sequence: step, at: createdAt, label, notes };
}

function describeStart(call: CallState): Happening[] {
  const { progress, name, decisions = [] } = call;
  if (progress.stage !== 'started') return [];
  const label = `? ${callId(call)} ${name} has no result, and may have run`;
  const notes = decisions.map(formatDecision);
  return [{ sequence: progress.sequence, at: progress.at, label, notes }];
}

function describeResult(entry: Logged<ResultEntry>, calls: CallState[]): Happening {
  // The beginning of its exchange may have expired, and the call's own line with it.
  const hasCall = calls.some((call) => callId(call) === callId(entry));
  const { sequence, createdAt, name, result, repairs, decisions = [], notRun } = entry;
  return {
    sequence,
    at: createdAt,
    label: `← ${callId(entry)} ${name}: ${formatEnvelope(result)}`,
    notes: [
      ...(hasCall ? [] : [`called with ${JSON.stringify(entry.args ?? {})}`]),
      ...repairs.map(({ path, rule }) => `repaired ${path || 'the arguments'}: ${rule}`),
      ...decisions.map(formatDecision),
      ...(notRun && result.status !== 'NeedsConfirmation' ? [`not run: ${notRun}`] : []),
      ...listShown([entry.receipt], [entry.display]),
    ],
  };
}

function describeReply({ reply, said, openings, results }: TurnState): Happening[] {
  const text = said.join(PARAGRAPH_BREAK);
  if (!reply) {
    const at = (results.at(-1) ?? openings.at(-1))?.createdAt;
    return text && at ? [{ sequence: Infinity, at, label: 'agent, so far>', text }] : [];
  }
  const { sequence, createdAt, stopped, cutShort, unsent, carried, carriedDisplays } = reply;
  const notes = [
    ...listShown(carried, carriedDisplays),
    ...(stopped ? [`stopped: ${stopped}`] : []),
    ...(cutShort ? ['cut short by the step limit'] : []),
    ...(unsent && text ? ['no request was waiting for this reply'] : []),
  ];
  return text || notes.length > 0
    ? [{ sequence, at: createdAt, label: 'agent>', text, notes }]
    : [];
}

function formatEnvelope(envelope: Envelope): string {
  const { status } = envelope;
  if (status === 'Success') return `Success ${JSON.stringify(envelope.result ?? null)}`;
  if (status === 'NeedsConfirmation') return `NeedsConfirmation ${envelope.summary}`;
  if (status !== 'Error') return status;
  const { code, message, issues } = envelope.error;
  return `Error ${code}: ${message}${issues ? ` ${JSON.stringify(issues)}` : ''}`;
}

function formatDecision({ rule, verdict, detail }: RuleDecision): string {
  return `rule ${rule}: ${verdict}${detail ? ` (${detail})` : ''}`;
}

function listShown(
  receipts: (Receipt | undefined)[] = [],
  displays: (Display | undefined)[] = [],
): string[] {
  return [
    ...receipts.flatMap((one) => (one ? `receipt, ${one.status}: ${one.text}` : [])),
    ...displays.flatMap((one) => (one ? `display: ${JSON.stringify(one)}` : [])),
  ];
}
