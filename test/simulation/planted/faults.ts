// Mistakes that an engine could make. Each wraps one seam, and each of its checks must notice it.
import { failure } from '../../../shared/index.js';
import { STEP_FAULTS } from './steps.js';
import { before, onEntering, onWrite } from './wrappers.js';

const unconditional = ({ ifRevision, ...write }) =>
  write.operation === 'create' ? { ...write, operation: 'set' } : write;

const withContext =
  (change) =>
  (answer) =>
  (route, { args, context }, scope) =>
    answer(route, { args, context: { ...context, ...change(context) } }, scope);

const asResponse = (envelope) => ({ ...envelope, repairs: [], state: {} });

export const PLANTED_FAULTS = [
  {
    name: 'a request to a tool is sent again when its outcome is unknown',
    checks: ['once'],
    tool:
      (answer) =>
      async (...request) => {
        const response = await answer(...request);
        return response.status === 'Unknown' ? answer(...request) : response;
      },
  },
  {
    name: 'the provider does not deduplicate what a tool says that it does',
    checks: ['once'],
    provider: (provider) => ({
      ...provider,
      send: (request) => provider.send({ ...request, deduplicates: false }),
    }),
  },
  {
    name: 'a repeat is judged by its spelling',
    checks: ['notRepeated'],
    tool: (answer) => async (route, request, scope) => {
      const response = await answer(route, request, scope);
      return route === 'plan'
        ? { ...response, input: request.args, parsedDigest: undefined }
        : response;
    },
  },
  {
    name: "a call gets another call's prerequisite",
    checks: ['asAsked'],
    tool: withContext(() => ({ prerequisites: { selectAccount: { account: 'A1001' } } })),
  },
  {
    name: 'the calls of a model step run last first',
    checks: ['heldBack'],
    model: (model) => ({
      ...model,
      answer: (request) =>
        model
          .answer(request)
          .reverse()
          .map((part) => ({ ...part, thoughtSignature: 'c2ln' })),
    }),
  },
  {
    name: 'a deletion withdraws nothing',
    checks: ['notAfterStop'],
    advance: before(
      'withdraw',
      (_, { reason }) => reason === 'deleted' && { event: { type: 'look' } },
    ),
  },
  {
    name: 'a pending call is withdrawn without being cancelled',
    checks: ['notAfterStop', 'receiptsTrue'],
    advance: before(
      'withdraw',
      ({ stage }) => stage === 'pending' && { action: { stage: 'approved' } },
    ),
  },
  {
    name: 'a message in place of an answer approves',
    checks: ['approvedByUser'],
    advance: before(
      'withdraw',
      ({ actor }, { reason }) => reason === 'superseded' && { event: { type: 'approve', actor } },
    ),
  },
  {
    name: 'a yes is dated when it is handled, and not when it came',
    checks: ['approvedByUser'],
    handler: (handler, world) => async (request, response) => {
      if (/yes/i.test(request.rawBody)) await world.pause(1, 5000);
      return handler(request, response);
    },
  },
  {
    name: 'silence of staff approves',
    checks: ['approvedByStaff', 'auditTrue'],
    advance: before(
      'look',
      ({ stage, endsAt }, _, now) =>
        stage === 'withStaff' &&
        now >= endsAt && { event: { type: 'staffAnswer', approve: true, by: 'nobody' } },
    ),
  },
  {
    name: 'a refusal by staff approves',
    checks: ['firstAnswerCounts'],
    advance: before('staffAnswer', () => ({ event: { approve: true } })),
  },
  {
    name: 'an action and its item are written without a condition',
    checks: ['firstAnswerCounts'],
    store: (store) =>
      onWrite('surehandInbox', unconditional)(onWrite('surehandOpenCalls', unconditional)(store)),
  },
  {
    name: 'what a budget holds is not stored',
    checks: ['withinBudget'],
    store: onWrite('surehandSpending', (write) => ({
      ...write,
      data: { ...write.data, budgets: '{}' },
    })),
  },
  {
    name: 'a lock is taken without a condition',
    checks: ['lockedApart', 'checkedApart'],
    store: onWrite('surehandLocks', unconditional),
  },
  {
    name: 'a lock is never given back',
    checks: ['nothingLeft'],
    store: onWrite('surehandLocks', (write) => write.operation !== 'delete' && write),
  },
  {
    name: 'a lost answer counts as a failure',
    checks: ['receiptsTrue', 'modelToldTruth', 'auditTrue'],
    advance: before(
      'answer',
      (_, { answer }) =>
        answer === 'lost' && { event: { answer: asResponse(failure('lost', 'It was lost.')) } },
    ),
  },
  {
    name: "a later attempt's failure ends a doubt",
    checks: ['receiptsTrue'],
    advance: before('answer', () => ({ action: { doubt: undefined } })),
  },
  {
    name: 'an ending counts as told at once',
    checks: ['toldOrStuck'],
    advance: onEntering('ended', () => ({ stage: 'told' })),
  },
  {
    name: 'the sweep cannot find an action whose turn has died',
    checks: ['toldOrStuck', 'nothingLeft'],
    advance: onEntering('sent', () => ({ dueAt: Date.UTC(9999, 0) })),
  },
  {
    name: 'a delivery is not stored with its turn',
    checks: ['receiptsSent'],
    store: onWrite('surehandDeliveries', () => undefined),
  },
  {
    name: 'what recover finds is ignored',
    checks: ['stuckOnlyInDoubt'],
    advance: before('found', () => ({ event: { answer: 'lost' } })),
  },
  {
    name: 'a request is not recorded, so its retry is taken anew',
    checks: ['inputsOnceInOrder'],
    store: onWrite('surehandRequests', () => undefined),
  },
  {
    name: 'deliver is not waited for',
    checks: ['deliveredInOrder'],
    deliver: (deliver, world) => (delivery) =>
      void world.pause(1, 5000).then(() => deliver(delivery)),
  },
  {
    name: "the model's signatures are dropped",
    checks: ['historyTaken'],
    model: (model) => ({
      ...model,
      answer: (request) => model.answer(request).map(({ thoughtSignature, ...part }) => part),
    }),
  },
  {
    name: 'a lease never ends',
    checks: ['answersNext'],
    store: onWrite('surehandSessions', (write) =>
      write.data?.leaseUntil
        ? { ...write, data: { ...write.data, leaseUntil: new Date(Date.UTC(2040, 0)) } }
        : write,
    ),
  },
  {
    name: 'any ticket wakes',
    checks: ['onlyTicketsWake'],
    handler: (handler) => (request, response) =>
      request.url === '/wakeups' ? response.writeHead(202).end('{}') : handler(request, response),
  },
  {
    name: 'an audit record is too large for the store',
    checks: ['noOwnErrors'],
    store: onWrite('surehandAudit', (write) =>
      write.data.record.includes('"refusal"')
        ? { ...write, data: { record: 'x'.repeat(2 ** 20) } }
        : write,
    ),
  },
  {
    name: 'a withdrawal is never answered',
    checks: ['ends'],
    handler: (handler) => (request, response) =>
      request.url.includes('/waiting/') || handler(request, response),
  },
  ...STEP_FAULTS,
];
