// The rows of `route-table.ts` that are for staff and auditors.
import * as z from 'zod';
import * as agent from './agent-api.js';
import * as requests from './requests.js';
import { cursor, NO_QUEUE, optional, QUEUE_FULL, type Row } from './route-row.js';
import * as staff from './staff-api.js';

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

export const STAFF_ROUTES = {
  'GET /inbox': {
    operationId: 'listInbox',
    summary: "Lists what waits for one of the caller's roles.",
    query: z.object({ cursor }),
    responses: { 200: staff.inboxList },
  },
  'GET /inbox/failed': {
    operationId: 'listFailed',
    summary: "Lists the calls that one of the caller's roles approved, and that were not done.",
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
    summary: 'Ends a hand-over, a stuck call with nothing in doubt, or the listing of a failure.',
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
} satisfies Record<string, Row>;
