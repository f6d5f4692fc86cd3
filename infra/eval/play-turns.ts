import type { Conversation } from './conversation.js';
import { findReasks } from './judge.js';
import { hasWords } from './patterns.js';
import { playStaffTurn } from './play-staff-turn.js';
import type { Scenario } from './scenario.js';

/** Plays fixed lines, up to the first that does not fit what the agent said. */
export async function playTurns(talk: Conversation, turns: Scenario['turns']): Promise<void> {
  const given: string[] = [];
  for (const [index, { say, gives = [], approve, decline, newSession, staff }] of turns.entries()) {
    const waiting = talk.turns.at(-1)?.confirmation;
    const wanted = approve ?? decline;
    if (newSession) {
      await talk.startSession();
      continue;
    }
    if (staff) {
      const played = await playStaffTurn(talk.url, talk.session, staff);
      if ('wanted' in played) return talk.noteMissing(`Turn ${index + 1}`, played.wanted);
      talk.keep(played);
    } else if (say !== undefined) {
      given.push(...gives);
      talk.keep(await talk.session.send(say));
    } else if (waiting && (wanted === true || hasWords(waiting.summary, String(wanted)))) {
      talk.keep(await talk.session[approve ? 'approve' : 'decline'](waiting.id));
    } else {
      const what = wanted === true ? 'a confirmation' : `a confirmation with "${wanted}"`;
      return talk.noteMissing(`Turn ${index + 1}`, what);
    }
    talk.reasks += findReasks(talk.turns.at(-1), given).length;
  }
}
