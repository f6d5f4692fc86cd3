import { addUsage, NO_USAGE } from '../model/usage.js';
import type { CallState, Conversation, Step, TurnState } from './conversation.js';
import type {
  AnswerEntry,
  CallRef,
  Logged,
  ReplyEntry,
  ResultEntry,
  StepEntry,
  UserEntry,
} from './entry.js';

/** Reads any stretch of a log. An entry about a step before that stretch counts for its turn only. */
export function fold(entries: Logged[]): Conversation {
  const conversation: Conversation = { turns: [], exchanges: [] };
  for (const entry of entries) apply(conversation, entry);
  return conversation;
}

export function emptyTurn(start: number): TurnState {
  return { start, said: [], results: [], receipts: [], steps: 0, usage: NO_USAGE, size: 0 };
}

function apply(conversation: Conversation, entry: Logged): void {
  const turn = findTurn(conversation, entry);
  turn.size += entry.size;
  interpret(conversation, turn, entry);

  const exchange = conversation.exchanges.at(-1);
  if (!exchange) return;
  exchange.entries++;
  if (entry.kind !== 'result' && entry.kind !== 'start') exchange.size += entry.size;
}

function interpret(conversation: Conversation, turn: TurnState, entry: Logged): void {
  switch (entry.kind) {
    case 'user':
      return onUser(conversation, turn, entry);
    case 'answer':
      return onAnswer(conversation, entry);
    case 'step':
      return onStep(conversation, turn, entry);
    case 'start': {
      const { frozen, marks, sequence, createdAt: at } = entry;
      const progress = { stage: 'started', sequence, at } as const;
      return changeCall(conversation, entry, { frozen, marks, progress });
    }
    case 'result':
      return onResult(conversation, turn, entry);
    case 'usage':
      turn.usage = addUsage(turn.usage, entry.usage);
      return;
    case 'reply':
      return onReply(conversation, turn, entry);
    default:
      entry satisfies never;
  }
}

function findTurn({ turns }: Conversation, entry: Logged): TurnState {
  const opens = entry.kind === 'user' || entry.kind === 'answer';
  const last = turns.at(-1);
  if (last && !last.reply && !opens) return last;
  const turn = emptyTurn(entry.sequence);
  if (opens) turn.opening = { text: entry.text, createdAt: entry.createdAt };
  turns.push(turn);
  return turn;
}

function onUser(conversation: Conversation, turn: TurnState, entry: Logged<UserEntry>): void {
  for (const call of conversation.lastStep?.calls ?? []) {
    if (call.progress.stage === 'ended') continue;
    call.progress = { stage: 'cancelled', reason: entry.voidYes ?? 'superseded' };
  }
  const { sequence: start, text, notice } = entry;
  conversation.exchanges.push({ start, text, moves: [], entries: 0, size: 0 });
  if (notice) turn.said.push(notice);
}

function onAnswer(conversation: Conversation, entry: Logged<AnswerEntry>): void {
  const call = findCall(conversation, entry);
  if (call?.progress.stage !== 'asked') return;
  const { verdict, sequence, createdAt: at } = entry;
  const { summary } = call.progress;
  call.shownSummary = summary;
  call.progress =
    verdict === 'approved'
      ? { stage: 'started', sequence, at, approvedSummary: summary }
      : { stage: 'cancelled', reason: verdict };
  if (entry.startsUnlogged) presumeStarted(conversation.lastStep, entry);
}

function onStep(conversation: Conversation, turn: TurnState, entry: Logged<StepEntry>): void {
  const { sequence, parts, text, tools, usage = NO_USAGE } = entry;
  const calls = parts
    .flatMap((part) => part.functionCall ?? [])
    .map((written, index): CallState => ({
      step: sequence,
      index,
      name: tools?.[index] ?? written.name ?? '',
      args: written.args ?? {},
      written,
      progress: { stage: 'new' },
    }));
  conversation.lastStep = { sequence, parts, calls };
  conversation.exchanges.at(-1)?.moves.push(conversation.lastStep);
  turn.steps++;
  turn.usage = addUsage(turn.usage, usage);
  if (text) turn.said.push(text);
  if (entry.startsUnlogged) presumeStarted(conversation.lastStep, entry);
}

function onResult(conversation: Conversation, turn: TurnState, entry: Logged<ResultEntry>): void {
  const { result, frozen, marks, receipt } = entry;
  turn.results.push(entry);
  if (receipt) turn.receipts.push(receipt);
  changeCall(conversation, entry, {
    ...(frozen && { frozen }),
    ...(marks && { marks }),
    progress:
      result.status === 'NeedsConfirmation'
        ? { stage: 'asked', summary: result.summary }
        : { stage: 'ended', outcome: entry },
  });
}

function onReply(conversation: Conversation, turn: TurnState, entry: Logged<ReplyEntry>): void {
  const { sequence, text, parts = [{ text }], confirmation, stopped } = entry;
  turn.reply = entry;
  turn.usage = entry.usage;
  turn.said.push(text);

  const calls = conversation.lastStep?.calls ?? [];
  // A turn ends only when all that it started has a result, so these were merely presumed started.
  for (const call of calls) if (call.progress.stage === 'started') call.progress = { stage: 'new' };
  const asked = calls.find(({ progress }) => progress.stage === 'asked');
  if (asked && confirmation) asked.shownSummary = confirmation.summary;

  // The model does not see a confirmation being asked or answered, only the call's last result.
  const exchange = conversation.exchanges.at(-1);
  if (!exchange || confirmation) return;
  exchange.moves.push({ sequence, parts });
  exchange.stopped = stopped;
}

function presumeStarted(step: Step | undefined, { sequence, createdAt: at }: Logged): void {
  for (const call of step?.calls ?? []) {
    if (call.progress.stage === 'new') call.progress = { stage: 'started', sequence, at };
  }
}

function findCall({ lastStep }: Conversation, { step, index }: CallRef): CallState | undefined {
  return lastStep?.sequence === step ? lastStep.calls[index] : undefined;
}

function changeCall(conversation: Conversation, ref: CallRef, changes: Partial<CallState>): void {
  const call = findCall(conversation, ref);
  if (call) Object.assign(call, changes);
}
