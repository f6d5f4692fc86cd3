import { failure, success } from '../../result/envelope.js';
import type { Approval } from '../../tool/protocol/approval.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import { EARLY_MS } from '../schedule/job.js';
import { NEVER } from '../storage/waiting-documents.js';
import {
  hasStaffApproval,
  type Action,
  type ActionEvent,
  type Advance,
  type EventOf,
} from './action.js';
import { doubt, investigate, takeFinding } from './following.js';
import { readStatus } from './receipts.js';
import { go, sendAnew, takeAnswer, takePlan } from './sending.js';
import { end, enter, isTooSoon, LASTS_MS, noteResolution, refuse } from './stages.js';
import { advanceSteps } from './steps/advance-steps.js';
import { hasSteps } from './steps/go-on.js';

/** What an event makes of an action, and what to do next. An event that does not apply changes nothing. */
export function advance(action: Action, event: ActionEvent, now: number): Advance {
  const { stage } = action;
  if (hasSteps(action) && event.type !== 'told')
    return advanceSteps(action, event, now) ?? { action };
  switch (event.type) {
    case 'approve':
      return { action: stage === 'asked' ? approve(action, event, now) : action };
    case 'staffAnswer':
      return { action: stage === 'withStaff' ? answerForStaff(action, event, now) : action };
    case 'withdraw':
      return withdraw(action, event, now);
    case 'go':
      return stage === 'approved' || stage === 'unknown' ? go(action, event, now) : { action };
    case 'checked':
      return stage === 'approved' ? takePlan(action, event, now) : { action };
    case 'answer':
      return ['sent', 'unknown', 'stuck'].includes(stage)
        ? takeAnswer(action, event, now)
        : { action };
    case 'found':
      return ['pending', 'unknown', 'stuck'].includes(stage)
        ? takeFinding(action, event, now)
        : { action };
    case 'look':
      return look(action, event, now);
    case 'resume':
      if (stage === 'sent' && action.usesSteps)
        return { action: { ...action, stage: 'approved' }, effect: { kind: 'go' } };
      if (stage === 'sent') return doubt(action, 'lost', now);
      return { action, effect: stage === 'approved' ? { kind: 'go' } : undefined };
    case 'resolve':
      return {
        action:
          stage === 'stuck' && event.happened !== undefined ? resolve(action, event, now) : action,
      };
    case 'told':
      return { action: tell(action, event) };
  }
}

function tell(action: Action, event: EventOf<'told'>): Action {
  const { stage, standing, news, dueAt } = action;
  // A turn tells what it has staged, which a conflict may have dropped, or replaced by other news.
  const status = event.status && standing && readStatus(standing);
  let told = Math.min(event.news, news);
  if (status && status !== event.status) told = Math.min(told, news - 1);
  else if (stage === 'ended' && (status === 'done' || status === 'not_done')) told = news;
  if (told <= action.told) return action;
  const isOver = stage === 'ended' && told >= news && dueAt === +NEVER;
  return { ...action, told, stage: isOver ? 'told' : stage };
}

function approve(action: Action, { actor }: EventOf<'approve'>, now: number): Action {
  if (now >= action.endsAt) return refuse(action, 'expired', now);
  return {
    ...enter(action, 'approved', now, now + LASTS_MS.sending),
    dueAt: now + LASTS_MS.turn,
    // The user may have lost a role since the call was planned.
    actor,
    approvals: [describeApproval(action, actor.userId, now)],
    standing: undefined,
    told: action.news,
  };
}

function answerForStaff(
  action: Action,
  { approve, by, note }: EventOf<'staffAnswer'>,
  now: number,
): Action {
  const at = new Date(now).toISOString();
  if (!approve) return refuse({ ...action, refusal: { by, at, note } }, 'refused_by_staff', now);
  const approvals = [...action.approvals, { ...describeApproval(action, by, now), note }];
  return { ...enter(action, 'approved', now, now + LASTS_MS.open), dueAt: now, approvals };
}

function describeApproval({ question }: Action, by: string, now: number): Approval {
  return { by, at: new Date(now).toISOString(), summary: question?.summary ?? '' };
}

function withdraw(action: Action, { reason }: EventOf<'withdraw'>, now: number): Advance {
  switch (action.stage) {
    case 'asked':
    case 'withStaff':
    case 'approved':
      return { action: refuse(action, reason, now) };
    case 'sent':
    case 'unknown':
      if (action.stage === 'sent' && action.usesSteps)
        return { action: refuse(action, reason, now) };
      // A crash says nothing of what the user wants.
      return { action: reason === 'interrupted' ? action : { ...action, isUnwanted: true } };
    case 'pending': {
      const cancels = reason === 'withdrawn' && action.traits.cancel;
      return { action, effect: cancels ? { kind: 'cancel' } : undefined };
    }
    default:
      return { action };
  }
}

function look(action: Action, event: EventOf<'look'>, now: number): Advance {
  const isDue = now + EARLY_MS >= action.dueAt;
  switch (action.stage) {
    case 'asked':
      return { action: isDue ? refuse(action, 'expired', now) : action };
    case 'withStaff':
      return { action: isDue ? refuse(action, 'staff_too_late', now) : action };
    case 'approved':
      if (!isDue) return { action };
      // Any other was for its turn to send, and the user may have given up on that turn.
      if (hasStaffApproval(action)) return { action, effect: { kind: 'go' } };
      return { action: refuse(action, 'interrupted', now) };
    case 'sent':
      if (!isDue) return { action };
      return action.usesSteps ? sendAnew(action, now) : doubt(action, 'lost', now);
    case 'pending':
    case 'unknown':
      return isTooSoon(action, event, now) ? { action } : investigate(action, now);
    case 'stuck':
      return event.isWakeup ? investigate(action, now) : { action };
    default:
      return { action };
  }
}

function resolve(action: Action, event: EventOf<'resolve'>, now: number): Action {
  const instructions = ['A member of staff has looked into it.'];
  const envelope = event.happened
    ? success(event.result ?? {}, { instructions })
    : failure('not_run', 'It did not take place.', { instructions });
  return end(noteResolution(action, event, now), { response: bareResponse(envelope) }, now);
}
