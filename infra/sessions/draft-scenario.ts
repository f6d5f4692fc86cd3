import { callId } from '../../shared/agent/actions/action.js';
import { callsOf, type TurnState } from '../../shared/agent/conversation/conversation.js';
import type { OutcomeEntry } from '../../shared/agent/conversation/entry.js';
import { handOverId } from '../../shared/agent/sessions/hand-over.js';
import { draftExpectations, type Expectations, type Line } from './draft-expectations.js';
import type { SessionRecord } from './read-session.js';
import { createCardFiller } from './test-cards.js';

export interface Draft {
  id: string;
  owner: string;
  locale?: string;
  timeZone?: string;
  gaps: string[];
  /** One without a value is a turn that a scenario cannot play. */
  turns: Line[];
  expect: Expectations;
}

export function draftScenario(record: SessionRecord): Draft {
  const { id, session, conversation, gaps } = record;
  const fillCards = createCardFiller();
  const played: TurnState[] = [];
  const turns = conversation.turns.map((turn): Line => {
    const { value, comment } = draftTurn(record, turn, fillCards);
    if (value) played.push(turn);
    const title = `Turn ${turn.start}${turn.reply ? '' : ', which did not finish'}`;
    return { value, comment: comment ? `${title}: ${comment}` : title };
  });
  if (!turns.some(({ value }) => value && 'say' in value))
    throw new Error(`The session ${id} has no message of the user's, so there is nothing to play.`);
  // Only an action records these.
  const { locale, timeZone } =
    conversation.exchanges
      .flatMap(callsOf)
      .map(({ place, frozen }) => place ?? frozen)
      .findLast(Boolean) ?? {};
  const expect = draftExpectations(played);
  return { id, owner: session.owner, locale, timeZone, gaps, turns, expect };
}

function draftTurn(
  record: SessionRecord,
  { start, openings }: TurnState,
  fillCards: (text: string) => string,
): Line {
  const [opening] = openings;
  if (!opening) return { comment: 'left out, since its beginning is gone.' };
  const answer = record.answers.get(start);
  // A summary may hold a date or a new id, so a run could not match its text.
  if (answer?.verdict === 'approved') return { value: { approve: true }, comment: answer.summary };
  if (answer?.verdict === 'declined') return { value: { decline: true }, comment: answer.summary };
  if (answer) {
    const when = answer.verdict === 'early' ? 'early' : 'late';
    return { comment: `left out, since this yes came too ${when} to count.` };
  }
  const say = fillCards(openings.map(({ text }) => text).join('\n\n'));
  if (opening.role === 'user') return { value: { say } };
  if (opening.outcome) return draftOutcome(record, opening.outcome, start);
  if (opening.role !== 'staff' && !opening.handBack)
    return { comment: `left out, since a scenario has no events: ${opening.text}` };

  const prefix = handOverId({ since: 0 }).slice(0, -1);
  const { roles } =
    record.items.findLast(
      ({ kind, waitingId }) =>
        kind === 'hand_over' && Number(waitingId.slice(prefix.length)) <= start,
    ) ?? {};
  if (opening.role === 'staff') return { value: { staff: { say, roles } } };
  // However the hand-over ended, a run must end it too, or the agent would stay silent.
  const note = opening.handBack?.note;
  return { value: { staff: { close: true, note, roles } }, comment: opening.text };
}

/** The first news of a call that went to staff is what came of their answer. */
function draftOutcome(
  { items, conversation }: SessionRecord,
  outcome: OutcomeEntry,
  start: number,
): Line {
  const id = callId(outcome);
  const first = conversation.turns.find(({ openings }) =>
    openings.some((opening) => opening.outcome && callId(opening.outcome) === id),
  );
  const item = first?.start === start ? items.find(({ waitingId }) => waitingId === id) : undefined;
  const { roles, closed } = item ?? {};
  const { result, receipt, staffNote } = outcome;
  if (closed?.how === 'approved') return { value: { staff: { approve: true, roles } } };
  if (result.status === 'Error' && result.error.code === 'refused_by_staff')
    return { value: { staff: { refuse: true, note: staffNote, roles } } };
  return { comment: `left out, since a run does not wait for a call's news: ${receipt.text}` };
}
