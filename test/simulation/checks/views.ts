// Readings of the record that several checks share.

export const isFinal = ({ status }) => status === 'done' || status === 'not_done';

export const listEffects = ({ actions }) => actions.flatMap(({ effects }) => effects);

/** The effects of an action that stand, of which one speaks for all its steps. */
export const countOnce = ({ steps, standing }) => (steps ? standing.slice(0, 1) : standing);

export const listStepped = ({ actions }) => actions.filter(({ steps }) => steps);

export const auditOf = ({ end }, { key }) => end.audit.find((one) => one.idempotencyKey === key);

/** An operator has closed it as it stood, even if they never heard so. */
export const isClosed = ({ items }) =>
  items.some(({ answers }) => answers.some(({ how }) => how === 'close'));

export const listAttempts = ({ actions }) => actions.flatMap(({ attempts }) => attempts);

export const listCalls = ({ modelCalls }) => [...modelCalls.values()];

export const isStuck = ({ end }, { key }) =>
  end.inbox.some(({ stuck }) => stuck?.idempotencyKey === key);

export const isReversed = ({ effects }) => effects.some(({ seenReversedAt }) => seenReversedAt);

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
  const { effects, undos } = action;
  const done = effects.filter(({ fails, endsAt }) => !fails && endsAt <= at);
  if (status === 'done' && !action.isWhole(done)) return 'it had not taken place';
  if (status === 'done' && undos.length > 0 && !isReversed(action)) return 'it was undone';
  if (status === 'not_done' && effects.some((one) => action.stands(one, at))) return 'it stands';
  // This receipt is not final, and may be on its way while the rest is undone.
  const times = [at, ...action.partlyDoneAt.filter((time) => time <= at)];
  const stood = (time) => done.some((one) => one.endsAt <= time && action.seemsToStand(one, time));
  if (status === 'partly_done' && !times.some(stood)) return 'nothing stood';
  const hasBegun = action.steps || effects.some((effect) => effect.at <= at);
  const wasAsked = action.confirmations.length > 0;
  if (status === 'pending' && !hasBegun && !wasAsked) return 'it had not begun';
}
