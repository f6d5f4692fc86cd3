// Mistakes that an engine could make with steps. Most alter what it and a tool say to each other.
import { success } from '../../../shared/index.js';
import { onEntering } from './wrappers.js';

/** Changes what a tool reports of its steps. */
const onReport = (change) => (answer) => async (route, request, scope) => {
  const response = await answer(route, request, scope);
  if (response.steps) change(response.steps, request.context.journal?.order);
  return response;
};

const onNextStep = (change) => onReport(({ next }) => next && change(next));

/** `handle` gets each order's journal, and a way to send the tool one. */
const onOrder =
  (handle) =>
  (answer) =>
  (route, { args, context }, scope) => {
    const send = (journal) => answer(route, { args, context: { ...context, journal } }, scope);
    const { journal, claims } = context;
    return journal?.order ? handle(journal, send, claims.app.fees.get(args.amount)) : send(journal);
  };

const isUndo = ({ part, verb }) => part === 'undo' && verb === 'run';

const skipWaiting = (part: string) =>
  onReport((report, order) => {
    if (report.finding?.status === 'Pending' && order.part === part) report.finding = success({});
  });

export const STEP_FAULTS = [
  {
    name: 'a step that is not found is run again before it has settled',
    checks: ['once'],
    tool: onNextStep(({ run }) => (run.settleMs = 0)),
  },
  {
    name: 'every undo counts as idempotent',
    checks: ['once'],
    tool: onOrder(async (journal, send) => {
      const response = await send(journal);
      const isLost = isUndo(journal.order) && response.steps.finding?.status === 'Unknown';
      return isLost ? send(journal) : response;
    }),
  },
  {
    name: 'a step with no undo counts as undone',
    checks: ['wholeOrUndone', 'receiptsTrue'],
    tool: onNextStep((next) => (next.isRead ||= !next.undo)),
  },
  {
    name: 'no step is watched',
    checks: ['wholeOrUndone'],
    tool: onNextStep((next) => delete next.watchMs),
  },
  {
    name: 'whatever is stuck is partly done',
    checks: ['receiptsTrue', 'auditTrue'],
    advance: onEntering(
      'stuck',
      ({ journal, standing }) => journal && { standing: { ...standing, isPartlyDone: true } },
    ),
  },
  {
    name: 'the first step is undone first',
    checks: ['undoneLastFirst'],
    tool: onOrder(async (journal, send) => {
      const { order, done } = journal;
      if (isUndo(order) && done.length > 1)
        await send({ ...journal, done: [done[0]], order: { ...order, step: done[0].name } });
      return send(journal);
    }),
  },
  {
    name: 'a pending undo counts as done',
    checks: ['undoneLastFirst'],
    tool: skipWaiting('undo'),
  },
  {
    name: 'a pending step counts as done',
    checks: ['forwardInTurn', 'receiptsTrue'],
    tool: skipWaiting('run'),
  },
  {
    name: 'a step that is undone is taken again',
    checks: ['forwardInTurn'],
    tool: onOrder(async (journal, send) => {
      const response = await send(journal);
      const order = { ...journal.order, part: 'run' };
      if (isUndo(journal.order)) await send({ ...journal, order });
      return response;
    }),
  },
  {
    name: 'the plan is made anew for each step',
    checks: ['seesPlan'],
    tool: onOrder((journal, send, fee = 1) => send({ ...journal, plan: journal.plan && { fee } })),
  },
  {
    name: 'the results of steps are not kept',
    checks: ['seesPlan', 'undoneLastFirst'],
    tool: onOrder((journal, send) =>
      send({ ...journal, done: journal.done.map(({ name }) => ({ name })) }),
    ),
  },
  {
    name: "a step's find is never asked",
    checks: ['stuckForCause'],
    tool: onNextStep(({ run }) => (run.canFind = false)),
  },
  {
    name: 'an undo is forgotten',
    checks: ['stuckForCause'],
    tool: onNextStep((next) => delete next.undo),
  },
];
