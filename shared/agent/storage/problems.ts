import type { Log } from '../../http/log.js';
import { HttpProblem, retryAfter } from '../../http/problem.js';

export function sessionNotFound(): HttpProblem {
  return new HttpProblem(404, 'session_not_found', 'There is no such session.');
}

export function sessionBusy(): HttpProblem {
  const detail = 'This session is in the middle of a turn.';
  return new HttpProblem(409, 'session_busy', detail, retryAfter(1000));
}

/** What a wrong secret cannot open is kept, and goes on when the right one is back. */
export function cannotOpen(log: Log, what: string): HttpProblem {
  log.error(`${what} cannot be opened with SUREHAND_VAULT_SECRET, and is kept until it can`);
  return new HttpProblem(
    503,
    'cannot_open',
    `${what} cannot be opened right now.`,
    retryAfter(5000),
  );
}

export function isProblem(error: unknown, code: string): boolean {
  return error instanceof HttpProblem && error.code === code;
}
