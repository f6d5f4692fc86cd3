import { body, json, NO_QUEUE, operation, parameter, ref, type Json } from './operation.js';

const NOT_FOUND = { 404: '`item_not_found`: there is no such item for your roles.' };
const ENDED = '`already_answered`, `item_expired` or `item_withdrawn`: the item has ended.';
const ACTION_PROBLEMS = {
  403: '`own_request`: nobody may act on what they asked for.',
  ...NOT_FOUND,
  409: `${ENDED} \`wrong_kind\`: the route is for another kind of item.`,
  ...NO_QUEUE,
};

/** The routes for staff and auditors, and the one by which a user stops waiting for staff. */
export function describeStaff(): Json {
  const query = (name: string, description: string): Json => ({
    ...parameter('query', name),
    description,
  });
  const cursor = query('cursor', "The last page's `nextCursor`.");
  return {
    '/agent/sessions/{sessionId}/waiting/{waitingId}': {
      parameters: [parameter('path', 'sessionId'), parameter('path', 'waitingId')],
      delete: operation(
        'withdrawWaiting',
        'Takes back a call that is with staff or can be cancelled, or ends a hand-over.',
        { 204: undefined },
        {
          404: '`waiting_not_found` or `session_not_found`.',
          409: '`not_with_staff`, `already_answered` or `item_expired`: it is too late.',
        },
      ),
    },
    '/agent/inbox': {
      get: {
        ...operation('listInbox', "Lists what waits for one of the caller's roles.", {
          200: json(ref('InboxList')),
        }),
        parameters: [cursor],
      },
    },
    '/agent/inbox/{itemId}': {
      parameters: [parameter('path', 'itemId')],
      get: {
        ...operation(
          'getInboxItem',
          'Gives an open item with its conversation.',
          { 200: json(ref('InboxDetail')) },
          { ...NOT_FOUND, 409: ENDED },
        ),
        parameters: [cursor, query('after', 'A `latestCursor`, for only the newer messages.')],
      },
    },
    '/agent/inbox/{itemId}/answer': describeAction(
      ['answerInboxItem', 'Approves or refuses a call. The first answer counts.'],
      ref('StaffAnswerRequest'),
    ),
    '/agent/inbox/{itemId}/resolve': describeAction(
      ['resolveInboxItem', 'Says whether the effect of a stuck call took place.'],
      ref('ResolveRequest'),
    ),
    '/agent/inbox/{itemId}/messages': describeAction(
      ['sendStaffMessage', 'Writes to the user during a hand-over.'],
      ref('MessageRequest'),
      { 429: '`queue_full`: too much is queued for this session.' },
    ),
    '/agent/inbox/{itemId}/close': describeAction(
      [
        'closeHandOver',
        'Hands the conversation back to the agent, or ends a stuck call with nothing in doubt.',
      ],
      ref('CloseRequest'),
    ),
    '/agent/audit': {
      get: {
        ...operation(
          'listAudit',
          'Lists the records of side effects, newest first.',
          { 200: json(ref('AuditPage')) },
          {
            403: '`not_an_auditor`: none of your roles may read the audit.',
            404: '`audit_not_kept`: the agent has no `audit` option.',
          },
        ),
        parameters: [
          query('userId', "Only this user's calls."),
          query('tool', "Only this tool's calls."),
          query('since', 'Only calls made at or after this date or time, in ISO 8601.'),
          query('until', 'Only calls made before this date or time, in ISO 8601.'),
          cursor,
        ],
      },
    },
  };
}

function describeAction(
  [operationId, summary]: [string, string],
  request: Json,
  problems: Record<number, string> = {},
): Json {
  const done = { 200: json(ref('Accepted')) };
  return {
    parameters: [parameter('path', 'itemId')],
    post: {
      ...operation(operationId, summary, done, { ...ACTION_PROBLEMS, ...problems }),
      ...body(request),
      parameters: [parameter('header', 'Idempotency-Key')],
    },
  };
}
