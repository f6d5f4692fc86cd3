// The agent's API. Handlers and the client take only its types, and OpenAPI is written from it.
import * as z from 'zod';
import * as agent from './agent-api.js';
import * as requests from './requests.js';
import type { Row } from './route-row.js';
import * as staff from './staff-api.js';

const optional = z.string().optional();
const cursor = optional.describe("The last page's `nextCursor`.");
const TURN_STREAM = { description: 'Each `data` is a `TurnEvent`.', event: agent.turnEvent };

const NO_QUEUE = { 501: '`queue_not_configured`: the agent was deployed without a queue.' };
const QUEUE_FULL = { 429: '`queue_full`: too much is queued for this session.' };
const NO_ITEM = { 404: '`item_not_found`: there is no such item for your roles.' };
const ENDED = '`already_answered`, `item_expired` or `item_withdrawn`: the item has ended.';
const ON_ITEM = {
  headers: ['Idempotency-Key'],
  responses: { 200: agent.accepted },
  problems: {
    403: '`own_request`: nobody may act on what they asked for.',
    ...NO_ITEM,
    409: `${ENDED} \`wrong_kind\`: the route is for another kind of item.`,
    ...NO_QUEUE,
  },
} satisfies Partial<Row>;

export const ROUTE_TABLE = {
  'POST /sessions': {
    operationId: 'createSession',
    summary: 'Starts a session, or finds one by its key.',
    body: requests.newSessionRequest,
    responses: { 201: agent.newSession },
  },
  'GET /sessions': {
    operationId: 'listSessions',
    summary: "Lists the user's sessions.",
    query: z.object({ cursor: optional }),
    responses: { 200: agent.sessionList },
  },
  'GET /sessions/{sessionId}': {
    operationId: 'getSession',
    summary: "Gives a session's state and newest messages.",
    query: z.object({
      cursor: optional,
      after: optional.describe(
        'A `latestCursor`. The answer is then a `SessionUpdate` with the newer messages.',
      ),
    }),
    responses: { 200: z.union([agent.session, agent.sessionUpdate]) },
  },
  'DELETE /sessions/{sessionId}': {
    operationId: 'deleteSession',
    summary: 'Erases a session.',
    responses: { 204: null },
  },
  'POST /sessions/{sessionId}/messages': {
    operationId: 'sendMessage',
    summary: 'Takes a turn, or queues the message.',
    headers: ['Idempotency-Key', 'X-Request-Age', 'Prefer'],
    body: requests.messageRequest,
    responses: { 200: agent.turn, 202: agent.accepted },
    stream: TURN_STREAM,
    problems: { ...QUEUE_FULL, ...NO_QUEUE },
  },
  'POST /sessions/{sessionId}/files': {
    operationId: 'uploadFile',
    summary: 'Takes an image or a PDF of up to 7 MB, for a message to name.',
    query: requests.fileQuery,
    file: 'request',
    responses: { 201: agent.newFile },
    problems: {
      404: '`files_not_allowed` or `session_not_found`.',
      415: '`unsupported_file`: it is not a PNG, JPEG, WebP, HEIC, HEIF or PDF.',
      429: '`too_many_files`: for this session, or for today.',
    },
  },
  'GET /sessions/{sessionId}/files/{fileId}': {
    operationId: 'getFile',
    summary: 'Gives a file, as a download.',
    file: 'response',
    responses: { 200: null },
    problems: { 404: '`file_not_found` or `session_not_found`.' },
  },
  'POST /sessions/{sessionId}/events': {
    operationId: 'sendEvent',
    summary: 'Adds a fact from your backend to the conversation.',
    headers: ['Idempotency-Key', 'X-Request-Age'],
    body: requests.eventRequest,
    responses: { 202: agent.accepted },
    problems: {
      403: '`not_trusted`: only a trusted caller may send an event.',
      ...QUEUE_FULL,
      ...NO_QUEUE,
    },
  },
  'POST /sessions/{sessionId}/confirmations/{confirmationId}': {
    operationId: 'answerConfirmation',
    summary: 'Approves or declines, and takes a turn.',
    headers: ['Idempotency-Key', 'X-Request-Age'],
    body: requests.answerRequest,
    responses: { 200: agent.turn },
    stream: TURN_STREAM,
  },
  'POST /guests': {
    operationId: 'createGuest',
    summary: 'Gives a visitor a bearer token.',
    caller: 'anyone',
    responses: { 201: agent.newGuest },
    problems: { 404: '`guests_not_allowed`: the agent has no `guests` option.' },
  },
  'POST /sessions/{sessionId}/claim': {
    operationId: 'claimSession',
    summary: "Gives a guest's session to the caller, who has signed in.",
    body: requests.claimRequest,
    responses: { 200: agent.accepted },
    problems: { 403: '`invalid_guest_token`, or `not_for_guests` if the caller is one.' },
  },
  'POST /ag-ui': {
    operationId: 'runAgUi',
    summary: 'Serves one run of AG-UI 1.0, and ends it with the transcript.',
    body: requests.agUiRunRequest,
    responses: {},
    stream: { description: 'Each `data` is an event of AG-UI.' },
  },
  'DELETE /sessions/{sessionId}/waiting/{waitingId}': {
    operationId: 'withdrawWaiting',
    summary: 'Takes back a call that is with staff or can be cancelled, or ends a hand-over.',
    responses: { 204: null },
    problems: {
      404: '`waiting_not_found` or `session_not_found`.',
      409: '`not_with_staff`, `already_answered` or `item_expired`: it is too late.',
    },
  },
  'GET /inbox': {
    operationId: 'listInbox',
    summary: "Lists what waits for one of the caller's roles.",
    query: z.object({ cursor }),
    responses: { 200: staff.inboxList },
  },
  'GET /inbox/{itemId}': {
    operationId: 'getInboxItem',
    summary: 'Gives an open item with its conversation.',
    query: z.object({
      cursor,
      after: optional.describe('A `latestCursor`, for only the newer messages.'),
    }),
    responses: { 200: staff.inboxDetail },
    problems: { ...NO_ITEM, 409: ENDED },
  },
  'GET /inbox/{itemId}/files/{fileId}': {
    operationId: 'getInboxFile',
    summary: "Gives a file of an open item's conversation, as a download.",
    file: 'response',
    responses: { 200: null },
    problems: { 404: '`file_not_found` or `item_not_found`.', 409: ENDED },
  },
  'POST /inbox/{itemId}/answer': {
    ...ON_ITEM,
    operationId: 'answerInboxItem',
    summary: 'Approves or refuses a call. The first answer counts.',
    body: requests.staffAnswerRequest,
  },
  'POST /inbox/{itemId}/resolve': {
    ...ON_ITEM,
    operationId: 'resolveInboxItem',
    summary: 'Says whether the effect of a stuck call took place.',
    body: requests.resolveRequest,
  },
  'POST /inbox/{itemId}/messages': {
    ...ON_ITEM,
    operationId: 'sendStaffMessage',
    summary: 'Writes to the user during a hand-over.',
    body: requests.staffMessageRequest,
    problems: { ...ON_ITEM.problems, ...QUEUE_FULL },
  },
  'POST /inbox/{itemId}/close': {
    ...ON_ITEM,
    operationId: 'closeHandOver',
    summary:
      'Hands the conversation back to the agent, or ends a stuck call with nothing in doubt.',
    body: requests.closeRequest,
  },
  'GET /audit': {
    operationId: 'listAudit',
    summary: 'Lists the records of side effects, newest first.',
    query: requests.auditQuery,
    responses: { 200: staff.auditPage },
    problems: {
      403: '`not_an_auditor`: none of your roles may read the audit.',
      404: '`audit_not_kept`: the agent has no `audit` option.',
    },
  },
  'POST /wakeups': {
    operationId: 'wakeCall',
    summary: 'Has the agent look at a waiting call again.',
    caller: 'anyone',
    body: requests.wakeupRequest,
    responses: { 202: agent.accepted },
    problems: { 404: '`ticket_not_found`: the text is not a ticket.', ...NO_QUEUE },
  },
  'POST /tasks': {
    operationId: 'runTask',
    summary: 'Runs a task that the agent gave to its queue.',
    caller: 'queue',
    body: z.unknown().meta({ type: 'object', description: 'Only the agent writes these.' }),
    responses: { 204: null },
    problems: NO_QUEUE,
  },
  'POST /sweep': {
    operationId: 'sweepAgent',
    summary: 'Gives a new task to whatever is overdue, or with `everything` to all that is open.',
    caller: 'queue',
    body: requests.sweepRequest,
    responses: { 200: agent.sweepResult },
    problems: NO_QUEUE,
  },
  'GET /user/export': {
    operationId: 'exportUser',
    summary: 'Gives all that the agent holds on the caller, with their files.',
    isPiped: true,
    responses: { 200: staff.userExport },
  },
  'DELETE /user': {
    operationId: 'deleteUser',
    summary: "Erases all of the user's conversations.",
    responses: { 204: null },
  },
  'GET /features': {
    operationId: 'getFeatures',
    summary: 'Says whether it takes guests and files.',
    caller: 'anyone',
    responses: { 200: agent.features },
  },
  'GET /health': {
    operationId: 'checkHealth',
    summary: 'Says that the agent runs.',
    caller: 'anyone',
    responses: { 200: agent.health },
  },
  'GET /ready': {
    operationId: 'checkReadiness',
    summary: 'Says that it reaches its store and tools.',
    caller: 'anyone',
    responses: { 200: agent.health },
  },
} satisfies Record<`${'GET' | 'POST' | 'DELETE'} /${string}`, Row>;
