import { HttpProblem, retryAfter } from '../../http/problem.js';

export function sessionNotFound(): HttpProblem {
  return new HttpProblem(404, 'session_not_found', 'There is no such session.');
}

export function sessionBusy(): HttpProblem {
  const detail = 'This session is in the middle of a turn.';
  return new HttpProblem(409, 'session_busy', detail, retryAfter(1000));
}
