import {
  countOnce,
  isClosed,
  isFinal,
  isReversed,
  isStuck,
  listCalls,
  listEffects,
  listWritten,
  refute,
} from './views.js';

const STUCK_AS = ['unknown', 'partly_done'];

const hasEnded = (action, last) =>
  isFinal(last) || (last.status === 'partly_done' && isClosed(action));

/** No receipt is false, whether it was sent or is in a transcript, and none follows a final one. */
export function* receiptsTrue(record) {
  for (const action of record.actions) {
    const written = listWritten(record, action);
    for (const receipt of [...action.receipts, ...written]) {
      const reason = refute(action, receipt, receipt.at ?? record.end.at);
      if (reason) yield `${action} has a receipt that says ${receipt.status}, but ${reason}.`;
    }
    const isLast = ({ status }) =>
      status === 'not_done' || (status === 'done' && !isReversed(action));
    if (written.slice(0, -1).some(isLast)) yield `${action} has a receipt after its final one.`;
  }
}

/** With no user coming back, each action has its final receipt in the transcript, or is stuck. */
export function* toldOrStuck(record) {
  for (const action of record.actions.filter(({ chat }) => chat?.transcript)) {
    const last = listWritten(record, action).at(-1);
    // A doubt that ends before its turn has told of it has no words but the model's.
    const isWordless = action.items[0]?.stuck && action.confirmations.length === 0;
    const hasRun = action.steps ? action.effects[0] : action.attempts.some(({ traits }) => traits);
    const hasBegun = action.items.length > 0 || hasRun;
    const isExcused = isWordless && (action.standing.length === 0 || isInReply(action));
    const isOwed = last || (hasBegun && !isExcused);
    const isRight =
      last && (isStuck(record, action) ? STUCK_AS.includes(last.status) : hasEnded(action, last));
    if (isOwed && !isRight) yield `The last receipt of ${action} is ${last?.status ?? 'missing'}.`;
  }
  for (const chat of record.chats) {
    for (const waiting of chat.transcript?.waiting ?? []) {
      const action = record.actionOfReceipt(chat, waiting);
      if (!isStuck(record, action)) yield `${action} is still listed as ${waiting.status}.`;
    }
  }
}

/** The last receipt of an action that began also left the agent, in a response or by `deliver`. */
export function* receiptsSent(record) {
  const startedAt = record.clock.epochMs - record.clock.now;
  for (const action of record.actions.filter(({ attempts, items }) => attempts[0] ?? items[0])) {
    const last = listWritten(record, action).at(-1);
    if (!last || action.receipts.some(({ status }) => status === last.status)) continue;
    // A response can be lost after its turn's last commit, and the agent cannot know that.
    const writtenAt = Date.parse(last.message.createdAt) - startedAt;
    const wasAwaited = action.chat.requests.some(
      ({ arrivedAt, endedAt, hasTurn }) =>
        !hasTurn && arrivedAt - record.skewMs <= writtenAt && writtenAt <= endedAt + record.skewMs,
    );
    const isReply = last.message.role === 'model' && !last.message.text.includes('interrupted');
    if (!wasAwaited || !isReply) yield `The user was never sent that ${action} is ${last.status}.`;
  }
}

/** Nothing is left to a person that the tool's `recover` could have told. */
export function* stuckOnlyInDoubt({ actions, redeployed, calmFrom }) {
  for (const { visit, endsAt } of listEffects({ actions })) {
    const { raisedAt = 0 } = visit.action.items.find(({ stuck }) => stuck) ?? {};
    // By then no look that began earlier is still under way.
    const wasKnowable = raisedAt > Math.max(calmFrom, endsAt) + 60_000;
    if (wasKnowable && visit.traits.recover && !redeployed.has(visit.tool)) {
      yield `${visit.action} became stuck, though its end could be found.`;
    }
  }
}

/** The model is not told of a success that there was not, or of a failure that took effect. */
export function* modelToldTruth(record) {
  const calls = listCalls(record).filter(({ amount }) => amount);
  for (const { amount, told } of calls) {
    const actions = record.actions.filter(({ effects }) => effects[0]?.amount === amount);
    const wasDone = actions.some((action) => !refute(action, { status: 'done' }, record.end.at));
    if (told?.status === 'Success' && !wasDone) yield `${amount} was no success.`;
    const standing = actions.flatMap(countOnce);
    const mayHaveRun = calls.filter(
      (call) =>
        call.amount === amount && (call.toldForGood?.error?.code ?? 'internal') === 'internal',
    );
    if (standing.length > mayHaveRun.length) yield `${standing[0].visit.action} was no failure.`;
  }
}

/** Each action that was sent has one record, which names real approvers and its true end. */
export function* auditTrue(record) {
  for (const action of record.actions) {
    const [entry, second] = record.end.audit.filter((one) => one.idempotencyKey === action.key);
    if (second || (!entry && action.attempts.length > 0)) yield `${action} has not one record.`;
    if (!entry) continue;
    const { outcome, approvals } = entry;
    const isOpen = !hasEnded(action, outcome) && !isStuck(record, action);
    const reason = isOpen ? 'it is not stuck' : refute(action, outcome, record.end.at);
    if (reason) yield `The audit has ${action} as ${outcome.status}, but ${reason}.`;

    const approvers = action.items
      .flatMap(({ answers }) => answers)
      .filter(({ how }) => how === 'approve');
    const named = approvals.map(({ by }) => by);
    const isInvented = named.some(
      (by) => by !== entry.userId && !approvers.some((one) => one.by === by),
    );
    const isMissing = approvers.some(({ by, wasTaken }) => wasTaken && !named.includes(by));
    if (isInvented || isMissing) yield `The audit has ${action} as approved by ${named}.`;
  }
}

function isInReply({ chat }) {
  const calls = chat.transcript.messages.flatMap(({ role, calls = [] }) =>
    role === 'model' ? calls : [],
  );
  return calls.some(({ result }) => /staff has looked into it/.test(result.instructions));
}
