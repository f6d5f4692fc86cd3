// What a log comes to. The next move, the model's history, turns and the transcript read this.
import type { FunctionCall, Part } from '@google/genai';
import type { Receipt, Usage } from '../../api/agent-api.js';
import type { Display } from '../../result/envelope.js';
import type { RuleDecision } from '../../tool/protocol/decision.js';
import type { Manifests } from '../../tool/protocol/manifest.js';
import type { CallRef, Given } from '../actions/action.js';
import { readEffectStatus, type EffectStatus } from '../actions/receipts.js';
import type { Cancellation } from '../actions/refusals.js';
import type { Logged, Marks, OutcomeEntry, ReplyEntry, ResultEntry, UserEntry } from './entry.js';

export interface Conversation {
  turns: TurnState[];
  exchanges: Exchange[];
  /** Only the newest step can have calls that have not ended. */
  lastStep?: Step;
  /** An event has asked that the user be told, and the model has not spoken since. */
  owesAnswer?: boolean;
}

/** From one input to its reply. */
export interface TurnState {
  start: number;
  /** Several for a batch of messages, and none when the entries that were read begin mid-turn. */
  openings: Opening[];
  /** No user began it. */
  news?: { wantsAnswer: boolean };
  /** What the user is told, a paragraph each. */
  said: string[];
  /** Those that came in this turn, which may be of a step of the turn before. */
  results: Logged<ResultEntry>[];
  receipts: Receipt[];
  displays: Display[];
  steps: number;
  usage: Usage;
  reply?: Logged<ReplyEntry>;
}

export interface Opening extends Pick<UserEntry, 'files' | 'page'> {
  sequence: number;
  role: 'user' | 'event' | 'staff';
  text: string;
  createdAt: Date;
  outcome?: OutcomeEntry;
  /** It ends a hand-over. Only the model reads the note of staff. */
  handBack?: { note?: string };
  /** The member of staff who wrote it. */
  by?: string;
  /** It is written to the user, and so is delivered. */
  isForUser?: boolean;
}

/** A user's message, or news, and all that followed it, through any approvals: what the model sees. */
export interface Exchange extends Pick<UserEntry, 'files' | 'page'> {
  start: number;
  text: string;
  isNews?: boolean;
  /** The context that was sent with it. */
  note?: string[];
  /** The model's steps, and then its reply. */
  moves: (Step | Reply | Interjection)[];
  stopped?: ReplyEntry['stopped'];
  wasRecitation?: boolean;
  entries: number;
  /** Characters of JSON, apart from results. */
  size: number;
}

export interface Reply {
  sequence: number;
  parts: Part[];
}

/** News that came while a confirmation waited. The model reads it after that step's results. */
export interface Interjection {
  sequence: number;
  news: string;
}

export interface Step extends Reply {
  calls: CallState[];
}

export type Progress =
  | { stage: 'new' }
  | { stage: 'asked'; summary: string; display?: Display; until?: number }
  | { stage: 'cancelled'; reason: Cancellation }
  /** Its action has begun, with the entry at `sequence`. Only that knows how far it has come. */
  | { stage: 'started'; sequence: number; at: Date }
  | { stage: 'ended'; outcome: Logged<ResultEntry> };

export interface CallState extends CallRef {
  /** The tool's name, which `written` may misspell. */
  name: string;
  args: unknown;
  written: FunctionCall;
  createdAt: Date;
  progress: Progress;
  /** Only from before there were actions. Format 1 did not even log that a call began. */
  frozen?: Given;
  mayHaveRun?: boolean;
  place?: Pick<Given, 'locale' | 'timeZone'>;
  marks?: Marks;
  unsourced?: ResultEntry['unsourced'];
  decisions?: RuleDecision[];
  /** Each summary that was put to the person. */
  shown: Shown[];
}

export interface Shown {
  summary: string;
  display?: Display;
  at: Date;
  approvedAt?: Date;
}

export function isStep(move: Exchange['moves'][number]): move is Step {
  return 'calls' in move;
}

export function callsOf(exchange: Exchange | undefined): CallState[] {
  return exchange?.moves.filter(isStep).flatMap(({ calls }) => calls) ?? [];
}

export function outcomeOf({ progress }: CallState): Logged<ResultEntry> | undefined {
  return progress.stage === 'ended' ? progress.outcome : undefined;
}

export const FIND_TOOLS_NAME = 'findTools';

export function isLookup(name: string, manifests: Manifests): boolean {
  return manifests.get(name)?.readOnly ?? name === FIND_TOOLS_NAME;
}

/** What a call did to the world, if anything. A repeat stands for the call that it repeats. */
export function effectOf(
  { name, result, notRun }: Pick<ResultEntry, 'name' | 'result' | 'notRun'>,
  manifests: Manifests,
): EffectStatus | undefined {
  if (isLookup(name, manifests) || (notRun && notRun !== 'repeat')) return undefined;
  return readEffectStatus(result);
}

export type EndedCall = CallState & { outcome: Logged<ResultEntry> };

/** In the order in which they ended. */
export function listEnded(exchange: Exchange | undefined): EndedCall[] {
  return callsOf(exchange)
    .flatMap((call) => {
      const outcome = outcomeOf(call);
      return outcome ? [{ ...call, outcome }] : [];
    })
    .sort((first, second) => first.outcome.sequence - second.outcome.sequence);
}
