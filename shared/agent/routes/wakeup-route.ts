import { wakeupRequest } from '../../api/requests.js';
import type { HttpExchange } from '../../http/create-handler.js';
import { HttpProblem, retryAfter } from '../../http/problem.js';
import { readTicket } from '../actions/tickets.js';
import { nextSlot } from '../schedule/job.js';
import type { Scheduler } from '../schedule/scheduler.js';
import { respond } from './route.js';
import type { Throttle } from './throttle.js';

/** A wakeup says only "look again", so it touches no store, and its function needs no access to one. */
export function postWakeup(
  scheduler: Scheduler,
  exchange: HttpExchange,
  throttle?: Throttle,
): Promise<void> {
  return respond<'POST /wakeups'>(exchange, async ({ readBody }) => {
    scheduler.require();
    const id = readTicket((await readBody(wakeupRequest)).ticket);
    if (!id) throw new HttpProblem(404, 'ticket_not_found', 'That is not a ticket.');
    throttle?.count(id);
    await scheduler.schedule({ kind: 'wake', id }, nextSlot()).catch((error: unknown) => {
      exchange.log.error('A wakeup was not given a task', { error });
      const detail = 'The task queue could not be reached.';
      throw new HttpProblem(503, 'queue_unavailable', detail, retryAfter(1000));
    });
    return { status: 202, body: {} };
  });
}
