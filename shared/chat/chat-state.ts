import type {
  AgentError,
  Confirmation,
  Message,
  Receipt,
  SessionUpdate,
  Turn,
  Waiting,
} from '../client/index.js';
import { mayPass } from '../client/with-retries.js';
import type { FileRefusal } from './files.js';
import { findStored, type SentTurn } from './sent-turn.js';

/** A turn of this page's, from when it sets out until the session's messages hold it. */
export interface OwnTurn extends SentTurn {
  preview: string;
  receipts: Receipt[];
  summary?: string;
  phase: 'running' | 'retrying' | 'failed' | 'done';
  /** The name of the file that is on its way. */
  uploading?: string;
  result?: Turn;
}

export interface Failure {
  label: 'offline' | 'signedOut' | 'tooMany' | 'tooLong' | 'failed' | 'fileGone' | FileRefusal;
  /** The name of the file that the agent refused. */
  file?: string;
  retry?: () => unknown;
  /** It is of a read, which is tried again until it succeeds. */
  recovers?: boolean;
}

export interface ChatState {
  isLoading: boolean;
  messages: Message[];
  latestCursor?: string;
  nextCursor?: string;
  confirmation?: Confirmation;
  /** The tab has last shown a confirmation, perhaps before a reload. */
  isAsking?: boolean;
  waiting: Waiting[];
  busy: boolean;
  turn?: OwnTurn;
  /** Messages that got no reply, whether or not they arrived. One from before a reload has no text. */
  unanswered: SentTurn[];
  notice?: 'expired' | 'cancelled' | 'answered' | 'lapsed';
  failure?: Failure;
}

export function emptyState(): ChatState {
  return { isLoading: false, messages: [], waiting: [], busy: false, unanswered: [] };
}

export function hasArrived({ messages }: ChatState, sent: SentTurn): boolean {
  return findStored(messages, sent) !== undefined;
}

export function isAnswered(state: ChatState, sent: SentTurn): boolean {
  const stored = findStored(state.messages, sent);
  return stored !== undefined && stored !== findOwed(state) && !state.busy;
}

/** The user's last message, if the agent owes it a reply. */
function findOwed({ messages, waiting }: ChatState): Message | undefined {
  const last = messages.at(-1);
  const isHandedOver = waiting.some(({ status }) => status === 'handed_over');
  return last?.role === 'user' && !isHandedOver ? last : undefined;
}

/** The user's last message, if its turn was cut off and nothing has taken it up. */
export function findStalled(state: ChatState): Message | undefined {
  return state.busy || isTakingTurn(state) ? undefined : findOwed(state);
}

export function isTakingTurn({ turn }: ChatState): boolean {
  return turn !== undefined && turn.phase !== 'failed';
}

export function applyUpdate(state: ChatState, update: SessionUpdate): void {
  const { messages, latestCursor, confirmation, waiting, busy } = update;
  const { turn, unanswered, isAsking, confirmation: asked } = state;
  state.messages = [...state.messages, ...messages];
  Object.assign(state, { latestCursor, confirmation, waiting, busy, isLoading: false });

  const lastWord = state.messages.findLast(({ role, summary }) => role === 'user' || summary);
  if (confirmation) state.notice = undefined;
  else if (lastWord?.summary) state.notice = 'expired';
  else if (isAsking) state.notice = explainClosing(state, asked?.summary);
  else if (!turn && messages.some(({ role }) => role === 'user')) state.notice = undefined;
  state.isAsking = confirmation !== undefined;

  state.unanswered = unanswered.filter((sent) => !isAnswered(state, sent));
  if (turn && (turn.phase === 'done' || isAnswered(state, turn))) state.turn = undefined;
  const isSettled = state.turn !== turn || state.unanswered.length < unanswered.length;
  const { label, retry, recovers } = state.failure ?? {};
  const isBack = recovers || (label === 'offline' && !retry);
  if (isSettled || isBack) state.failure = undefined;
}

/** Why a message has closed a confirmation. The user's own answer needs no explaining. */
function explainClosing(state: ChatState, summary = ''): ChatState['notice'] {
  const { turn, unanswered } = state;
  if (!turn) return unanswered.some((sent) => hasArrived(state, sent)) ? undefined : 'answered';
  if (turn.answer || !turn.result) return undefined;
  // An agent with `confirmByText` takes a typed yes, and then its receipt says how the call ended.
  const [receipt] = turn.result.receipts;
  return receipt?.status === 'not_done' && receipt.text.includes(summary) ? 'cancelled' : undefined;
}

export function labelFailure(error: unknown, isUpload = false): Failure['label'] {
  const { code, status } = error as AgentError;
  const labels: Record<string, Failure['label']> = {
    too_many_files: 'tooManyFiles',
    file_not_found: 'fileGone',
    0: 'offline',
    401: 'signedOut',
    413: isUpload ? 'tooLarge' : 'tooLong',
    415: 'wrongType',
    429: 'tooMany',
  };
  return labels[code] ?? labels[status] ?? 'failed';
}

/** Whether the same turn would be refused again. */
export function isRefusal({ code, status }: AgentError): boolean {
  const codes = ['confirmation_not_found', 'turn_expired', 'too_many_files', 'files_not_allowed'];
  return codes.includes(code) || [400, 413, 415].includes(status);
}

/** Whether the turn failed because the agent was out of reach. */
export function isOutage({ code, status }: AgentError): boolean {
  return ['unreachable', 'unavailable', 'http_error'].includes(code) && mayPass(status);
}
