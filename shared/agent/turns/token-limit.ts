// A user's tokens are kept as a budget, so that neither a new session nor a deletion resets them.
import type { Usage } from '../../api/agent-api.js';
import { HttpProblem, retryAfter } from '../../http/problem.js';
import type { TurnState } from '../conversation/conversation.js';
import { actorIn, type Caller } from '../sessions/access.js';
import { readHandOver } from '../sessions/hand-over.js';
import type { Hold } from '../sessions/open-turn.js';
import type { Settings } from '../settings.js';
import { hasExpired, type Database } from '../storage/database.js';
import type { SpendingDocument } from '../storage/documents.js';
import type { Change } from '../storage/draft.js';
import { deriveId } from '../storage/ids.js';
import {
  changeSpending,
  spendOf,
  dateSpend,
  findShortfall,
  GUEST_SHARDS,
} from '../storage/spending.js';
import type { MessageInput } from '../sessions/input.js';
import type { Found } from './load-turn.js';
import { readTypedAnswer } from './typed-answer.js';

const DAY = { name: 'tokens of the model', hours: 24 };

/** Throws for a message that would ask the model, from somebody who has had their tokens. */
export function requireTokens(
  { limits, guests, confirmByText, languages }: Settings,
  input: MessageInput,
  { session, spending, guestsSpending }: Found,
): void {
  if (readHandOver(session.data)) return;
  const { confirmation } = session.data;
  const mayAnswer = confirmByText && confirmation?.answerableByText && !hasExpired(confirmation);
  const typed = mayAnswer && readTypedAnswer(input.text, languages.phrasesFor(input.actor));
  if (typed === 'yes' || typed === 'no') return;

  requireSome('A user', limits.tokensPerUserPerDay, [spending]);
  if (guests && actorIn(session.data, input.actor).guest)
    requireSome('All guests together', guests.tokensPerDay, guestsSpending);
}

function requireSome(who: string, most: number, spending: SpendingDocument[]): void {
  const charge = { ...DAY, most, amount: Math.min(1, most) };
  const lack = Number.isFinite(most) && findShortfall(spending, { id: '', charge });
  if (!lack) return;
  const waitMs = lack.fitsAt ? lack.fitsAt - Date.now() : DAY.hours * 3_600_000;
  const detail = `${who} may use ${most} tokens in 24 hours.`;
  throw new HttpProblem(429, 'token_limit_reached', detail, retryAfter(waitMs));
}

/** For a turn that has ended or failed. One that is taken up again replaces its earlier count. */
export function countTokens({ settings, writer, actor }: Hold, { start, usage }: TurnState): void {
  const spender = { ...writer.session, isGuest: actor.guest };
  writer.change(spendTokens(writer.database, settings, spender, start, usage));
}

/** `use` tells this use from the session's others. */
export function spendTokens(
  database: Database,
  { limits }: Settings,
  { owner, nonce, isGuest }: Caller & { nonce: string },
  use: string | number,
  { inputTokens, outputTokens, thinkingTokens }: Usage,
): Change {
  const amount = inputTokens + outputTokens + thinkingTokens;
  const claim = spendOf(deriveId('tokens', nonce, use), { ...DAY, most: amount, amount });
  const shard = GUEST_SHARDS[parseInt(nonce.slice(0, 2), 16) % GUEST_SHARDS.length];
  const spenders = [Number.isFinite(limits.tokensPerUserPerDay) && owner, isGuest && shard];
  const now = Date.now();
  return async (draft) => {
    for (const spender of spenders) {
      if (!spender || amount === 0) continue;
      await changeSpending(database, spender, (spending) => dateSpend(spending, claim, now))(draft);
    }
  };
}
