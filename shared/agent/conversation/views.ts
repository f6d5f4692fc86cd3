// A folded turn as callers see it. A first answer, its replay and the transcript are all made here.
import type { Call, Message, Receipt, Turn } from '../api.js';
import type { TurnState } from './conversation.js';

export const PARAGRAPH_BREAK = '\n\n';

export function viewTurn(turn: TurnState): Turn {
  const { confirmation, stopped, cutShort } = turn.reply ?? {};
  return {
    reply: turn.said.join(PARAGRAPH_BREAK),
    receipts: allReceipts(turn),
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

/** The turn's input and its reply, as far as they are there, each with its place in the log. */
export function viewMessages(
  turn: TurnState,
  withCalls: boolean,
): { sequence: number; size: number; message: Message }[] {
  const { start, opening, reply, receipts, results, size } = turn;
  const messages = [];
  if (opening) {
    const { text, createdAt } = opening;
    const message: Message = { role: 'user', text, createdAt: createdAt.toISOString() };
    messages.push({ sequence: start, size: text.length, message });
  }
  if (reply) {
    const message: Message = {
      role: 'model',
      text: turn.said.join(PARAGRAPH_BREAK),
      createdAt: reply.createdAt.toISOString(),
      ...(receipts.length > 0 && { receipts }),
      ...(reply.cutShort && { cutShort: true }),
      ...(withCalls && results.length > 0 && { calls: viewCalls(turn) }),
    };
    messages.push({ sequence: reply.sequence, size: size - (opening?.text.length ?? 0), message });
  }
  return messages;
}

/** Results are logged as they came, and listed as they were called. */
function viewCalls({ results }: TurnState): Call[] {
  return results
    .toSorted((first, second) => first.step - second.step || first.index - second.index)
    .map(({ name, args, repairs, result }) => ({ name, args, repairs, result }));
}
