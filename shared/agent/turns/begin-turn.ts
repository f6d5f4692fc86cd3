import { toActor } from '../../auth/identity.js';
import type { Log } from '../../http/log.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import { actionId } from '../actions/action.js';
import type { Actions } from '../actions/actions.js';
import { takeLateNews } from '../calls/late-news.js';
import type { Logged, NewsEntry } from '../conversation/entry.js';
import { claim, isAnonymous, noteSpeaker } from '../sessions/access.js';
import { readHandOver } from '../sessions/hand-over.js';
import type { Hold } from '../sessions/open-turn.js';
import type { SessionWriter } from '../sessions/session-writer.js';
import { sealTurnOwner } from '../sessions/turn-owner.js';
import { hasExpired } from '../storage/database.js';
import { cannotOpen } from '../storage/problems.js';
import { accept } from './accept.js';
import type { AttendedInput, NewsInput } from '../sessions/input.js';
import { answerRecordId, fingerprintOf, keyRecordId, type SentInput } from './request-records.js';
import type { Found } from './load-turn.js';

const HAND_BACKS = {
  handed_back: 'staffLeft',
  expired: 'staffSilent',
  withdrawn: 'stoppedWaiting',
} as const;

/** Prepares the claim of a turn that a user began: its first entries, and its request records. */
export function beginUsersTurn(
  hold: Hold,
  actions: Actions,
  inputs: AttendedInput[],
  found: Found,
  log: Log,
): Logged[] {
  const { writer, actor } = hold;
  const { session } = writer;
  const openings = accept(hold, inputs, found).map((entry) => writer.append(entry));
  const turnOwner = sealTurnOwner(session, actor);
  writer.update({
    openTurn: session.nextSequence,
    confirmation: null,
    ...(turnOwner && { turnOwner }),
  });

  const [opening] = openings;
  if (opening?.kind === 'answer' && opening.verdict === 'approved') {
    const approve = actions.change(actionId(session.nonce, opening), {
      type: 'approve',
      actor: toActor(actor),
    });
    writer.change(async (draft) => {
      if ((await approve(draft)) === 'sealed') throw cannotOpen(log, 'An action');
    });
  }
  const answered = opening?.kind === 'answer' ? session.confirmation?.id : undefined;
  for (const input of inputs) {
    noteSpeaker(writer, input.actor, input.writtenAt);
    recordRequest(writer, input, answered);
  }
  return openings;
}

export function beginNewsTurn(
  hold: Hold,
  toolbox: Toolbox,
  input: NewsInput,
  canTell: boolean,
): Logged[] {
  const { writer } = hold;
  writer.update({ openTurn: writer.session.nextSequence });
  if (input.kind === 'event') recordRequest(writer, input);
  return [
    writer.append(
      acceptNews(
        hold,
        toolbox,
        input,
        canTell && input.kind !== 'event' && !('quiet' in input && input.quiet),
      ),
    ),
  ];
}

function recordRequest(writer: SessionWriter, input: SentInput, confirmationId?: string): void {
  const turn = writer.session.openTurn ?? 0;
  for (const id of [
    keyRecordId(input),
    confirmationId && answerRecordId(input.sessionId, confirmationId),
  ]) {
    if (!id) continue;
    writer.write(
      writer.database.requests.set(id, {
        ...writer.belongings(),
        fingerprint: fingerprintOf(input),
        turn,
      }),
    );
  }
}

function acceptNews(hold: Hold, toolbox: Toolbox, input: NewsInput, isTold: boolean): NewsEntry {
  const { writer, cards, phrases } = hold;
  const { confirmation, handOver } = writer.session;
  // One that has expired would block the model for good. One that stays is no longer the last word.
  // What a guest was asked is not for a user to approve, whose budget and audit it would pass by.
  const endsGuest =
    input.kind === 'claim' ||
    (input.kind === 'outcome' && input.identify && isAnonymous(writer.session));
  const lapses =
    (confirmation && (input.kind === 'lapse' || endsGuest || hasExpired(confirmation))) ||
    undefined;
  if (lapses) writer.update({ confirmation: null });
  else if (confirmation && isTold)
    writer.update({ confirmation: { ...confirmation, answerableByText: false } });

  switch (input.kind) {
    case 'claim':
      claim(writer, input.actor);
      return { kind: 'lapse' };
    case 'lapse':
      return { kind: 'lapse' };
    case 'event':
      return { kind: 'event', text: cards.hideInText(input.text), respond: input.respond, lapses };
    case 'staff':
      if (handOver?.itemId === input.itemId)
        writer.update({ handOver: { ...handOver, endsAt: new Date(input.endsAt) } });
      // Staff may ask for a card's code as the model would.
      cards.noteReply(input.text, { isNews: true });
      return { kind: 'staff', text: cards.hideInText(input.text), by: input.by, lapses };
    case 'handBack': {
      if (handOver?.itemId === input.itemId) writer.update({ handOver: null });
      const text =
        phrases[readHandOver(writer.session) ? 'earlierHandOverEnded' : HAND_BACKS[input.how]];
      return { kind: 'handBack', text, note: input.note, lapses };
    }
    case 'outcome': {
      const entry = takeLateNews(hold, toolbox.find(input.call.name)?.manifest, input);
      return { ...entry, respond: isTold && !input.isKnown, lapses };
    }
  }
}
