import { failure, type Failure } from '../../result/envelope.js';
import { formatMoney } from '../../tool/fields/format-money.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import type { Charge } from '../../tool/protocol/terms.js';
import type { Shortfall } from '../storage/spending.js';
import type { Given, Standing } from './action.js';

// What the model is told of a call that the agent does not send. Each names the way forward.

const UNLESS_ASKED = 'Do not call it again unless the user asks for it.';
const IF_STILL_WANTED = 'Call it again if the user still wants it.';
const TELL = 'Tell the user. Do not call it again unless they ask for it.';
const ASK_AGAIN =
  'Reply to their message. Unless they no longer want it, call again, with any change that they ask for. They will be asked to approve.';

/** `lapsed` is an approval that never came in time. */
export type NotRun = 'declined' | 'lapsed' | 'repeat' | 'refused';

export type ReceiptPhrase =
  | 'declined'
  | 'notApproved'
  | 'withStaff'
  | 'staffRefused'
  | 'staffTooLate'
  | 'withdrawn'
  | 'changed'
  | 'failed';

type Wording = [code: string, message: string, advice: string, phrase?: ReceiptPhrase];

const notRun = (why: string, advice = IF_STILL_WANTED): Wording => [
  'not_run',
  `This was not run. ${why}`,
  advice,
];
const unapproved = (code: string, why: string, advice = ASK_AGAIN): Wording => [
  code,
  why,
  advice,
  'notApproved',
];

const REFUSALS = {
  declined: ['declined', 'The user declined, so this was not done.', UNLESS_ASKED, 'declined'],
  already_declined: [
    'declined',
    'The user has just declined this very call, so it was not done.',
    UNLESS_ASKED,
    'declined',
  ],
  expired: unapproved(
    'declined',
    'The approval did not come in time, so this was not done.',
    UNLESS_ASKED,
  ),
  superseded: unapproved(
    'unanswered',
    'The user has not answered the confirmation, and wrote a message instead. Nothing is done yet.',
  ),
  qualified: unapproved(
    'cancelled',
    'The user said yes but had more to say, so this was not done yet.',
  ),
  early: unapproved(
    'cancelled',
    'The user wrote yes before they saw the summary, so this was not done yet.',
  ),

  refused_by_staff: ['refused_by_staff', 'A member of staff refused it.', TELL, 'staffRefused'],
  staff_too_late: ['expired', 'No member of staff approved it in time.', TELL, 'staffTooLate'],
  withdrawn: ['withdrawn', 'The request was withdrawn.', TELL, 'withdrawn'],
  deleted: ['withdrawn', 'Its session was deleted.', TELL, 'withdrawn'],
  changed: ['changed', 'What it is about changed after it was approved.', TELL, 'changed'],
  failed: ['not_run', 'It could not be carried out.', TELL, 'failed'],
  locked: [
    'locked',
    'Another action on the same thing has not ended, so this was not done.',
    'Tell the user that it can be tried again later.',
  ],

  overtaken: notRun('The conversation moved on before this call was reached.'),
  interrupted: notRun('The turn was interrupted before this call was made.'),
  too_late: notRun('Too much time has passed since it was asked for.'),
  handed_over: notRun('The conversation was handed to staff before this call was made.'),
  out_of_time: notRun('The turn ran out of time before this call was made.'),
  behind: notRun(
    'An earlier call of the same step failed, was not approved, or has not ended.',
    'Call it again only if it makes sense without that call.',
  ),
  too_large: notRun(
    "Its arguments and its prerequisites' results are too large to store.",
    'Ask for less at a time.',
  ),
  too_many_waiting: notRun(
    'Too many earlier calls have not ended yet.',
    'Tell the user that it can be done once some of those have ended.',
  ),
} satisfies Record<string, Wording>;

export type RefusalReason = keyof typeof REFUSALS;

/** Why a call that waited for the user will not run. */
export type Cancellation = 'declined' | 'expired' | 'superseded' | 'early' | 'qualified';

export type Withdrawal =
  Cancellation | 'withdrawn' | 'deleted' | 'interrupted' | 'overtaken' | 'handed_over';

export function writeRefusal(reason: RefusalReason, staffNote?: string): Standing {
  const [code, why, advice, phrase]: Wording = REFUSALS[reason];
  const message = staffNote ? `${why} Their note: ${JSON.stringify(staffNote)}` : why;
  return {
    response: bareResponse(failure(code, message, { instructions: [advice] })),
    notRun: phrase === 'declined' ? 'declined' : phrase === 'notApproved' ? 'lapsed' : 'refused',
    phrase,
    isKnown: reason === 'withdrawn',
  };
}

export const WAITS_FOR_STAFF: Standing = {
  response: bareResponse({
    status: 'Pending',
    instructions: [
      'The user has approved, and now a member of staff must. Nothing is done yet. Do not repeat it. Tell the user that they will hear when staff have decided.',
    ],
  }),
  phrase: 'withStaff',
};

export function stale(tool: string, { freshUntil = {} }: Given, time: number): Failure | undefined {
  const names = Object.keys(freshUntil)
    .filter((name) => (freshUntil[name] ?? 0) < time)
    .join(' and ');
  if (!names) return undefined;
  const message = `The result of ${names} is too old. Call ${names} again. When that succeeds, call ${tool} again.`;
  return failure('prerequisite_missing', message, {
    instructions: [
      'If that takes a new answer from the user, or is not run again, ask them first.',
    ],
  });
}

export function overBudget(charge: Charge, { left, fitsAt }: Shortfall): Failure {
  const { amount, most, hours, currency } = charge;
  const show = (minor: number): string =>
    currency && Number.isSafeInteger(minor) ? formatMoney({ minor, currency }) : String(minor);
  const when =
    fitsAt !== undefined
      ? `Enough is free again at ${new Date(fitsAt).toISOString()}.`
      : amount > most
        ? 'So much is never free at once.'
        : `More is free when an open call fails, or ${hours} hours after it ends.`;
  const message = `This call counts ${show(amount)}, but ${show(left)} is left of the ${show(most)} that this user has in any ${hours} hours. ${when}`;
  return failure('over_budget', message, {
    instructions: [
      'Tell the user what is left and when more is free. Call again only if they ask for less.',
    ],
  });
}
