// A user's tokens are kept as a budget, so that neither a new session nor a deletion resets them.
import { HttpProblem, retryAfter } from '../../http/problem.js';
import type { Limits } from '../agent-options.js';
import type { TurnState } from '../conversation/conversation.js';
import { readHandOver } from '../sessions/hand-over.js';
import type { SessionWriter } from '../sessions/session-writer.js';
import type { Settings } from '../settings.js';
import { hasExpired } from '../storage/database.js';
import { deriveId } from '../storage/ids.js';
import { changeSpending, claimOf, dateClaim, findShortfall } from '../storage/spending.js';
import type { MessageInput } from './input.js';
import type { Found } from './request-records.js';
import { readTypedAnswer } from './typed-answer.js';

const DAY = { name: 'tokens of the model', hours: 24 };

function limitsTokens({ tokensPerUserPerDay }: Limits): boolean {
  return Number.isFinite(tokensPerUserPerDay);
}

/** Throws for a message that would ask the model, from a user who has had their tokens. */
export function requireTokens(
  { limits, confirmByText, languages }: Settings,
  input: MessageInput,
  { session, spending }: Found,
): void {
  if (!limitsTokens(limits) || readHandOver(session.data)) return;
  const { confirmation } = session.data;
  const mayAnswer = confirmByText && confirmation?.answerableByText && !hasExpired(confirmation);
  const typed = mayAnswer && readTypedAnswer(input.text, languages.phrasesFor(input.actor));
  if (typed === 'yes' || typed === 'no') return;

  const most = limits.tokensPerUserPerDay;
  const lack = findShortfall(spending, {
    id: '',
    charge: { ...DAY, most, amount: Math.min(1, most) },
  });
  if (!lack) return;
  const waitMs = lack.fitsAt ? lack.fitsAt - Date.now() : DAY.hours * 3_600_000;
  throw new HttpProblem(
    429,
    'token_limit_reached',
    `A user may use ${most} tokens in 24 hours.`,
    retryAfter(waitMs),
  );
}

/** For a turn that has ended or failed. One that is taken up again replaces its earlier count. */
export function countTokens(
  limits: Limits,
  writer: SessionWriter,
  { start, usage }: TurnState,
): void {
  const amount = usage.inputTokens + usage.outputTokens + usage.thinkingTokens;
  if (!limitsTokens(limits) || amount === 0) return;
  const charge = { ...DAY, most: limits.tokensPerUserPerDay, amount };
  const claim = claimOf(deriveId('tokens', writer.session.nonce, start), charge);
  const now = Date.now();
  writer.change(
    changeSpending(writer.database, writer.session.owner, (spending) =>
      dateClaim(spending, claim, now),
    ),
  );
}
