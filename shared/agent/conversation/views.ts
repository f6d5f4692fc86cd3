// A folded turn as callers see it. A first answer, its replay and the transcript are all made here.
import type { Call, Message, Receipt, SentFile, Turn } from '../../api/agent-api.js';
import type { Display } from '../../result/envelope.js';
import { callId } from '../actions/action.js';
import type { Opening, TurnState } from './conversation.js';
import type { ResultEntry } from './entry.js';

export const PARAGRAPH_BREAK = '\n\n';

export function viewTurn(turn: TurnState): Turn {
  const { confirmation, stopped, cutShort } = turn.reply ?? {};
  return {
    reply: turn.said.join(PARAGRAPH_BREAK),
    receipts: allReceipts(turn),
    displays: allDisplays(turn),
    confirmation,
    stopped,
    cutShort,
    calls: viewCalls(turn),
    usage: turn.usage,
  };
}

export function allReceipts({ reply, receipts }: TurnState): Receipt[] {
  return [...(reply?.carried ?? []), ...receipts];
}

export function allDisplays({ reply, displays }: TurnState): Display[] {
  return [...(reply?.carriedDisplays ?? []), ...displays];
}

/** What a reader gets beside the words: a trusted one the calls, and staff their colleagues' names. */
export interface Sight {
  withCalls: boolean;
  withNames?: boolean;
}

/** The turn's inputs and its reply, as far as they are there, each with its place in the log. */
export function viewMessages(
  turn: TurnState,
  sight: Sight,
): { sequence: number; message: Message }[] {
  const { openings, reply, said, results } = turn;
  const messages = openings
    .filter(({ outcome }) => !outcome?.quiet)
    .map((opening) => ({
      sequence: opening.sequence,
      message: viewOpening(opening, sight),
    }));
  // An outcome's own are in its message.
  const receipts = turn.receipts.filter(
    (one) => !openings.some(({ outcome }) => outcome?.receipt === one),
  );
  if (!reply || (said.length === 0 && receipts.length === 0)) return messages;
  const message: Message = {
    role: 'model',
    text: said.join(PARAGRAPH_BREAK),
    createdAt: reply.createdAt.toISOString(),
    ...(receipts.length > 0 && { receipts }),
    ...viewDisplays(results),
    ...(reply.confirmation && { summary: reply.confirmation.summary }),
    ...(reply.links && { links: reply.links }),
    ...(reply.cutShort && { cutShort: true }),
    ...(sight.withCalls && results.length > 0 && { calls: viewCalls(turn) }),
  };
  return [...messages, { sequence: reply.sequence, message }];
}

export function viewFile({ fileId, name, type, size }: SentFile): SentFile {
  return { fileId, name, type, size };
}

function viewOpening(opening: Opening, { withCalls, withNames }: Sight): Message {
  const { role, text, createdAt, outcome, files, page, by } = opening;
  const message: Message = {
    ...{ role, text, createdAt: createdAt.toISOString() },
    ...(withNames && by && { by }),
    ...(files && { files: files.map(viewFile) }),
    ...(page !== undefined && { page }),
  };
  if (!outcome) return message;
  const { name, args, result, receipt, steps } = outcome;
  return {
    ...message,
    receipts: [receipt],
    ...viewDisplays([outcome]),
    ...(withCalls && { calls: [{ name, args, repairs: [], result, steps }] }),
  };
}

function viewDisplays(
  entries: Pick<ResultEntry, 'step' | 'index' | 'result' | 'display' | 'repeats'>[],
): Pick<Message, 'displays' | 'displaysWaitFor'> {
  const shown = entries.filter(({ display }) => display);
  const calls = shown.map((one) =>
    one.result.status === 'Pending' ? (one.repeats ?? callId(one)) : null,
  );
  return {
    ...(shown.length > 0 && { displays: shown.flatMap(({ display }) => display ?? []) }),
    ...(calls.some(Boolean) && { displaysWaitFor: calls }),
  };
}

/** Results are logged as they came, and listed as they were called. */
function viewCalls({ results }: TurnState): Call[] {
  return results
    .toSorted((first, second) => first.step - second.step || first.index - second.index)
    .map(({ name, args, repairs, result, decisions, steps }) => ({
      name,
      args,
      repairs,
      result,
      ...(decisions && { decisions }),
      ...(steps && { steps }),
    }));
}
