import { STEP_TRAITS } from '../actors/steps.js';
import { TRAITS } from '../actors/tools.js';
import { TOOL_TIMEOUT_MS } from '../world/settings.js';
import {
  hasWarning,
  isFinal,
  isReversed,
  isStuck,
  listCalls,
  listEffects,
  listWritten,
} from './views.js';

const anAction = (test) => (record) => record.actions.some((action) => test(action, record));
const anEffect = (test) => (record) => listEffects(record).some((effect) => test(effect, record));
const aCall = (test) => (record) => listCalls(record).some((call) => call.told && test(call));
const aChat = (test) => (record) => record.chats.some(test);
const aReceipt = (pattern) =>
  anAction(({ receipts }) => receipts.some(({ text }) => pattern.test(text)));
const aRefusal = (pattern) => aCall(({ told }) => pattern.test(JSON.stringify(told)));
const stuckFor = (reason) =>
  anAction(({ items }) => items.some(({ stuck }) => stuck?.reason === reason));
const answersTo = ({ items }) => items.flatMap(({ answers }) => answers);
const took = (action, how) => answersTo(action).some((one) => one.how === how && one.wasTaken);
const endsAs = ({ receipts }, status) => receipts.at(-1)?.status === status;
const withSteps = (test) => anAction((action) => action.steps && test(action));
const wasRunAgain = ({ orders }, { step, undoes }) =>
  orders.filter(({ order }) => order.step === step.name && (order.part === 'undo') === !!undoes)
    .length > 1;
const isUndone = (action) => action.undos.length > 0 && endsAs(action, 'not_done');

const STEP_SITUATIONS = {
  ...Object.fromEntries(
    Object.keys(STEP_TRAITS).map((trait) => [
      `a step with ${trait}`,
      withSteps(({ steps, effects, undos }) => {
        if (trait === 'readOnly')
          return effects.some(({ earlier }) =>
            steps.some((one) => one.readOnly && earlier[one.name]),
          );
        return (trait.startsWith('undo') ? undos : effects).some(({ step }) => step[trait]);
      }),
    ]),
  ),
  'four steps are done': withSteps((one) => one.effects.length >= 4 && endsAs(one, 'done')),
  'two steps are undone': withSteps((one) => one.undos.length >= 2 && isUndone(one)),
  "a handler's failure undoes its steps": withSteps(
    (one) => one.isRefused && isUndone(one) && one.effects.every(({ fails }) => !fails),
  ),
  'a reversal undoes the rest': withSteps((one) => isReversed(one) && one.undos.length > 0),
  'a pending step is cancelled': anEffect(({ step, isCancelled }) => step && isCancelled),
  'a step is run again': withSteps((one) => one.effects.some((step) => wasRunAgain(one, step))),
  'an undo is run again': withSteps((one) => one.undos.some((undo) => wasRunAgain(one, undo))),
  'steps follow staff and a plan': withSteps((one) => took(one, 'approve') && one.effects[1]?.fee),
  'steps go on after a deletion': withSteps(
    ({ orders, chat }) => orders.at(-1)?.sentAt > chat.deletedAt,
  ),
  'an operator lets steps go on': withSteps((one) =>
    answersTo(one).some(
      ({ how, wasTaken, sentAt }) =>
        how === 'resolve' && wasTaken && one.orders.at(-1)?.sentAt > sentAt,
    ),
  ),
  'an operator closes what is partly done': withSteps(
    (one) => took(one, 'close') && endsAs(one, 'partly_done'),
  ),
  'stuck, not undone': stuckFor('not_undone'),
  'stuck, for its handler': stuckFor('handler'),
};

/** An agent that did nothing would pass most checks. So the quick sample must reach each of these. */
export const SITUATIONS = {
  'the whole refund: user, staff, pending, wakeup and receipt': anAction(
    (action) =>
      took(action, 'approve') &&
      action.receipts.some(({ text }) => text.startsWith('Begun')) &&
      action.wakeups > 0 &&
      endsAs(action, 'done'),
  ),
  ...Object.fromEntries(
    Object.keys(TRAITS).map((trait) => [
      `an effect of a tool with ${trait}`,
      anEffect(({ visit }) => visit.traits[trait]),
    ]),
  ),
  ...STEP_SITUATIONS,
  'a typed yes approves': anEffect(
    ({ summary, visit }) => summary && !visit.action.chat.acts.some(({ how }) => how === 'approve'),
  ),
  'a user declines': aReceipt(/you declined/),
  'a message cancels a confirmation': aRefusal(/"unanswered"/),
  'a yes comes before its summary': aRefusal(/before they saw/),
  'a changed summary is asked again': anAction(
    ({ confirmations }) => new Set(confirmations.map(({ id }) => id)).size > 1,
  ),
  'staff refuse': aReceipt(/staff refused/),
  'staff are too late': aReceipt(/approved it in time/),
  'staff answer twice': anAction(
    (action) => took(action, 'approve') && answersTo(action).length > 1,
  ),
  'what staff approved has changed': aReceipt(/changed after/),
  'a user withdraws': anAction(({ withdrawnAt }) => withdrawnAt),
  'the model withdraws': aCall(({ told }) => told.result?.withdrawn),
  'a pending effect is cancelled': anEffect(({ isCancelled }) => isCancelled),
  'a repeat gets the first answer': aRefusal(/not made again/),
  'a repeat is put to the user': anAction(({ confirmations }) => confirmations.some(hasWarning)),
  'a call is held back': aRefusal(/An earlier call of the same step/),
  'a budget refuses': aRefusal(/"over_budget"/),
  'a lock refuses': aRefusal(/"locked"/),
  'two users have one lock in turn': anEffect(({ visit }, record) =>
    listEffects(record).some(
      (other) =>
        visit.subject &&
        other.visit.subject === visit.subject &&
        other.visit.userId !== visit.userId,
    ),
  ),
  'a resend is deduplicated': anAction(
    ({ attempts, effects, steps }) =>
      !steps && effects.length > 0 && attempts.filter(({ traits }) => traits).length > 1,
  ),
  'an effect lands after its deadline': anEffect(
    ({ at, visit, step }) => !step && at > visit.sentAt + TOOL_TIMEOUT_MS,
  ),
  'recover ends a doubt': anAction(
    (action) =>
      !action.steps &&
      action.receipts[0]?.status === 'unknown' &&
      endsAs(action, 'done') &&
      !action.items[0],
  ),
  'stuck, with no way to find out': stuckFor('unknown_outcome'),
  'stuck, out of time': stuckFor('out_of_time'),
  'stuck, with its tool gone': stuckFor('tool_gone'),
  'an operator says that it happened': anAction(
    (one) => took(one, 'resolve') && endsAs(one, 'done'),
  ),
  'an operator says that it did not': anAction(
    (one) => took(one, 'resolve') && endsAs(one, 'not_done'),
  ),
  'a stuck action outlives its session': anAction(
    (action, record) => action.chat?.deletedAt && isStuck(record, action),
  ),
  'a session is deleted while an effect is pending': anEffect(
    ({ at, endsAt, visit }) =>
      at < visit.action.chat.deletedAt && visit.action.chat.deletedAt < endsAt,
  ),
  'a deleted session is opened again': aChat(({ isReplaced }) => isReplaced),
  'a dead turn is told with no user there': anAction((action, record) =>
    listWritten(record, action).some(
      (receipt) =>
        isFinal(receipt) &&
        receipt.message.text.includes('interrupted') &&
        action.receipts[0]?.at > record.calmFrom,
    ),
  ),
  'a queued message and an event are taken': aChat(({ acts }) =>
    ['queue', 'sendEvent'].every((how) => acts.some((act) => act.how === how && act.acceptedAt)),
  ),
  'a message is delivered twice': aChat(({ deliveries }) =>
    deliveries.some(({ id }, index) => id === deliveries[index - 1]?.id),
  ),
};
