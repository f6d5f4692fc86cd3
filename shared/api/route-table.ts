// The agent's API. Handlers and the client take only its types, and OpenAPI is written from it.
import * as z from 'zod';
import * as agent from './agent-api.js';
import * as requests from './requests.js';
import { NO_QUEUE, optional, QUEUE_FULL, type Row } from './route-row.js';
import * as staff from './staff-api.js';
import { STAFF_ROUTES } from './staff-route-table.js';

const TURN_STREAM = { description: 'Each `data` is a `TurnEvent`.', event: agent.turnEvent };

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
  ...STAFF_ROUTES,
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
