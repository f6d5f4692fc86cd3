// Readings of the record that several checks share.

export const isFinal = ({ status }) => status === 'done' || status === 'not_done';

export const listEffects = ({ actions }) => actions.flatMap(({ effects }) => effects);

export const listAttempts = ({ actions }) => actions.flatMap(({ attempts }) => attempts);

export const listCalls = ({ modelCalls }) => [...modelCalls.values()];

export const isStuck = ({ end }, { key }) =>
  end.inbox.some(({ stuck }) => stuck?.idempotencyKey === key);

/** The summary says that the same was done before, or may have been. */
export const hasWarning = ({ summary = '' }) => summary.includes('want it done again');

export function* pairsOf(items) {
  for (const [index, later] of items.entries()) {
    for (const earlier of items.slice(0, index)) yield [earlier, later];
  }
}

/** An action's receipts in its session's transcript, oldest first, each with its message. */
export function listWritten(record, action) {
  return (action.chat?.transcript?.messages ?? []).flatMap((message) =>
    (message.receipts ?? [])
      .filter((receipt) => record.actionOfReceipt(action.chat, receipt) === action)
      .map((receipt) => ({ ...receipt, message })),
  );
}

/** Why a status is untrue of an action at a time, if it is. */
export function refute(action, { status }, at: number) {
  const isDone = action.standing.some(({ endsAt }) => endsAt <= at);
  if (status === 'done' && !isDone) return 'it had not taken place';
  if (status === 'not_done' && action.standing.length > 0) return 'it stands';
  const hasBegun = action.effects.some((effect) => effect.at <= at);
  const wasAsked = action.confirmations.length > 0;
  if (status === 'pending' && !hasBegun && !wasAsked) return 'it had not begun';
}
