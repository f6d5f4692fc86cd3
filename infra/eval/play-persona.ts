import type { Turn } from '../../shared/client/index.js';
import type { Conversation } from './conversation.js';
import type { Button, Line } from './person-prompt.js';
import type { Person } from './person.js';
import { playStaffTurn } from './play-staff-turn.js';
import type { StaffTurn } from './scenario.js';

/** Lets the person talk until they leave. Staff do their next thing as soon as they can. */
export async function playPersona(
  talk: Conversation,
  person: Person,
  { maxTurns, staff = [] }: { maxTurns: number; staff?: StaffTurn[] },
): Promise<void> {
  const { session, url } = talk;
  const duties = [...staff];
  function keep(cause: Line[], turn: Turn): void {
    talk.keep(turn);
    person.transcript.push(...cause, ...showTurn(turn));
  }
  /** Gives what staff still wait for. */
  async function playStaff(): Promise<string | undefined> {
    for (let duty; (duty = duties[0]); duties.shift()) {
      const played = await playStaffTurn(url, session, duty);
      if ('wanted' in played) return played.wanted;
      keep(duty.say ? [{ from: 'staff', text: duty.say }] : [], played);
    }
    return undefined;
  }

  let wanted: string | undefined;
  for (let taken = 0; ; taken++) {
    const open = talk.turns.at(-1)?.confirmation;
    const otherwise: Button[] = taken > 0 ? ['leave'] : [];
    const move = await person.move(open ? ['approve', 'decline'] : otherwise);
    if ('press' in move && move.press === 'leave') break;
    if (taken === maxTurns) {
      talk.failures.push(`The person had not finished after ${maxTurns} turns.`);
      break;
    }
    if ('say' in move) {
      keep([{ from: 'you', text: move.say }], await session.send(move.say));
    } else if (open) {
      const answer = move.press === 'approve' ? 'approve' : 'decline';
      keep([{ from: 'button', text: answer }], await session[answer](open.id));
    }
    wanted = await playStaff();
  }
  if (wanted) talk.noteMissing('Staff', wanted);
}

function showTurn({ reply, receipts, displays, confirmation }: Turn): Line[] {
  const summary = confirmation?.summary ?? '';
  const words = reply.endsWith(summary) ? reply.slice(0, reply.length - summary.length) : reply;
  const lines: Line[] = [
    ...receipts.map(({ status, text }): Line => ({ from: 'receipt', text: `${status}: ${text}` })),
    ...displays.map((display): Line => ({ from: 'display', text: JSON.stringify(display) })),
    { from: 'assistant', text: words.trim() },
    { from: 'confirmation', text: summary },
  ];
  return lines.filter(({ text }) => text);
}
