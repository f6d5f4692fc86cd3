import type { CallState, Conversation, Opening, TurnState } from './conversation.js';
import type {
  AnswerEntry,
  Logged,
  NewsEntry,
  OutcomeEntry,
  ReplyEntry,
  ResultEntry,
  StepEntry,
  UserEntry,
} from './entry.js';
import { cancelUnfinishedCalls, changeCall, findCall, presumeStarted } from './last-step.js';
import { addUsage, NO_USAGE } from './usage.js';

const OTHER_OPENINGS: Logged['kind'][] = [
  'answer',
  'event',
  'outcome',
  'lapse',
  'staff',
  'handBack',
];

/** Reads any stretch of a log. An entry about a step before that stretch counts for its turn only. */
export function fold(entries: Logged[]): Conversation {
  const conversation: Conversation = { turns: [], exchanges: [] };
  for (const entry of entries) apply(conversation, entry);
  return conversation;
}

export function emptyTurn(start: number): TurnState {
  return {
    start,
    openings: [],
    said: [],
    results: [],
    receipts: [],
    displays: [],
    steps: 0,
    usage: NO_USAGE,
  };
}

function apply(conversation: Conversation, entry: Logged): void {
  const turn = findTurn(conversation, entry);
  interpret(conversation, turn, entry);

  const exchange = conversation.exchanges.at(-1);
  if (!exchange) return;
  exchange.entries++;
  if (entry.kind === 'step' || entry.kind === 'reply') exchange.note ??= entry.note;
  if (entry.kind !== 'result' && entry.kind !== 'start') exchange.size += entry.size;
}

function interpret(conversation: Conversation, turn: TurnState, entry: Logged): void {
  switch (entry.kind) {
    case 'user':
      return onUser(conversation, turn, entry);
    case 'answer':
      return onAnswer(conversation, turn, entry);
    case 'lapse':
      turn.news = { wantsAnswer: conversation.owesAnswer === true };
      return cancelUnfinishedCalls(conversation, 'expired');
    case 'event':
      conversation.owesAnswer ||= entry.respond;
      return onNews(conversation, turn, entry, { text: entry.text }, entry.text);
    case 'staff': {
      const { text, by } = entry;
      const forModel = `A member of staff wrote to the user: ${JSON.stringify(text)}`;
      const shown = { role: 'staff', text, by, isForUser: true } as const;
      return onNews(conversation, turn, entry, shown, forModel);
    }
    case 'handBack': {
      const { text, note } = entry;
      const noted = note ? ` Staff left you a note: ${JSON.stringify(note)}` : '';
      const forModel = `The user was told: ${JSON.stringify(text)} You answer again.${noted}`;
      const shown = { text, handBack: { note }, isForUser: true };
      return onNews(conversation, turn, entry, shown, forModel);
    }
    case 'outcome':
      return onOutcome(conversation, turn, entry);
    case 'step':
      return onStep(conversation, turn, entry);
    case 'start': {
      const { frozen, marks, decisions, place, sequence, createdAt: at } = entry;
      const progress = { stage: 'started', sequence, at } as const;
      return changeCall(conversation, entry, { frozen, marks, decisions, place, progress });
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
  const opens = entry.kind === 'user' ? !entry.joins : OTHER_OPENINGS.includes(entry.kind);
  const last = turns.at(-1);
  if (last && !last.reply && !opens) return last;
  const turn = emptyTurn(entry.sequence);
  turns.push(turn);
  return turn;
}

function onUser(conversation: Conversation, turn: TurnState, entry: Logged<UserEntry>): void {
  const { sequence, createdAt, text, notice, joins, files, page } = entry;
  turn.openings.push({ sequence, role: 'user', text, createdAt, files, page });
  if (notice && !turn.said.includes(notice)) turn.said.push(notice);
  const exchange = conversation.exchanges.at(-1);
  if (joins && exchange) {
    exchange.text += `\n\n${text}`;
    if (files) exchange.files = [...(exchange.files ?? []), ...files];
    return void (exchange.page = page ?? exchange.page);
  }
  cancelUnfinishedCalls(conversation, entry.voidYes ?? 'superseded');
  conversation.exchanges.push({
    start: sequence,
    text,
    files,
    page,
    moves: [],
    entries: 0,
    size: 0,
  });
}

function onOutcome(conversation: Conversation, turn: TurnState, entry: Logged<OutcomeEntry>): void {
  const { name, args, result, receipt, display } = entry;
  if (!entry.quiet) turn.receipts.push(receipt);
  if (display && !entry.quiet) turn.displays.push(display);
  const text = `An earlier call has news: ${JSON.stringify({ name, args, result })}`;
  onNews(conversation, turn, entry, { text: receipt.text, outcome: entry }, text);
}

function onNews(
  conversation: Conversation,
  turn: TurnState,
  entry: Logged<NewsEntry>,
  shown: Partial<Opening> & { text: string },
  forModel: string,
): void {
  const { sequence, createdAt, respond = false, lapses } = entry;
  turn.openings.push({ sequence, role: 'event', createdAt, ...shown });
  turn.news = { wantsAnswer: respond || conversation.owesAnswer === true };
  const { lastStep, exchanges } = conversation;
  if (lapses) cancelUnfinishedCalls(conversation, 'expired');
  else if (lastStep?.calls.some(({ progress }) => progress.stage !== 'ended')) {
    return void exchanges.at(-1)?.moves.push({ sequence, news: forModel });
  }
  exchanges.push({ start: sequence, text: forModel, isNews: true, moves: [], entries: 0, size: 0 });
}

function onAnswer(conversation: Conversation, turn: TurnState, entry: Logged<AnswerEntry>): void {
  const { verdict, sequence, text, createdAt: at } = entry;
  turn.openings.push({ sequence, role: 'user', text, createdAt: at });
  const call = findCall(conversation, entry);
  if (call?.progress.stage !== 'asked') return;
  const { summary } = call.progress;
  // The reply that showed it may have expired.
  const shown = call.shown.pop() ?? { summary, at };
  call.shown.push(verdict === 'approved' ? { ...shown, approvedAt: at } : shown);
  call.progress =
    verdict === 'approved'
      ? { stage: 'started', sequence, at }
      : { stage: 'cancelled', reason: verdict };
  if (entry.startsUnlogged) presumeStarted(conversation, true);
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
      createdAt: entry.createdAt,
      shown: [],
      progress: { stage: 'new' },
    }));
  conversation.lastStep = { sequence, parts, calls };
  conversation.exchanges.at(-1)?.moves.push(conversation.lastStep);
  turn.steps++;
  turn.usage = addUsage(turn.usage, usage);
  if (text) turn.said.push(text);
  if (entry.startsUnlogged) presumeStarted(conversation, true);
}

function onResult(conversation: Conversation, turn: TurnState, entry: Logged<ResultEntry>): void {
  const { result, frozen, marks, decisions, place, receipt, display, answerBy } = entry;
  turn.results.push(entry);
  if (receipt) turn.receipts.push(receipt);
  if (display) turn.displays.push(display);
  changeCall(conversation, entry, {
    ...(frozen && { frozen }),
    ...(marks && { marks }),
    ...(place && { place }),
    ...(entry.unsourced && { unsourced: entry.unsourced }),
    decisions,
    progress:
      result.status === 'NeedsConfirmation'
        ? { stage: 'asked', summary: result.summary, display, until: answerBy }
        : { stage: 'ended', outcome: entry },
  });
}

function onReply(conversation: Conversation, turn: TurnState, entry: Logged<ReplyEntry>): void {
  const { sequence, text, parts = [{ text }], confirmation, stopped } = entry;
  turn.reply = entry;
  turn.usage = entry.usage;
  if (text !== '') turn.said.push(text);

  const { askedAgain = [], owed = [] } = entry;
  turn.receipts = [...turn.receipts.filter(({ id }) => !askedAgain.includes(id)), ...owed];
  if (entry.parts) conversation.owesAnswer = false;
  presumeStarted(conversation, false);
  const asked = conversation.lastStep?.calls.find(({ progress }) => progress.stage === 'asked');
  if (asked?.progress.stage === 'asked' && confirmation) {
    const { summary, display } = asked.progress;
    asked.shown.push({ summary, display, at: entry.createdAt });
  }

  // The model does not see a confirmation being asked or answered, only the call's last result.
  const exchange = conversation.exchanges.at(-1);
  if (!exchange || confirmation) return;
  if (text !== '') exchange.moves.push({ sequence, parts });
  if (text !== '' || stopped)
    Object.assign(exchange, { stopped, wasRecitation: entry.wasRecitation });
}
