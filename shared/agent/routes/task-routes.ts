import type { IncomingMessage } from 'node:http';
import { sweepRequest } from '../../api/requests.js';
import { comesFrom } from '../../auth/google-token.js';
import { unauthenticated } from '../../auth/identity.js';
import { toProblem } from '../../http/create-handler.js';
import { withFields } from '../../http/log.js';
import { readBody } from '../../http/read-body.js';
import { requireSetting } from '../../http/settings.js';
import type { Jobs } from '../jobs/jobs.js';
import { sweep } from '../jobs/sweep.js';
import { jobSchema } from '../schedule/job.js';
import { queueNotConfigured, type Scheduler } from '../schedule/scheduler.js';
import type { Database } from '../storage/database.js';
import { respond, type ServiceRoutes } from './route.js';

export function taskRoutes(
  database: Database,
  scheduler: Scheduler,
  jobs: Jobs,
): Omit<ServiceRoutes, '/wakeups' | '/guests'> {
  /** The agent may be public, and the headers that Cloud Tasks adds prove nothing. */
  async function requireGoogle(request: IncomingMessage): Promise<void> {
    if (scheduler.kind !== 'queue') throw queueNotConfigured();
    if (await comesFrom(request, [requireSetting('SUREHAND_TASKS_ACCOUNT')])) return;
    throw unauthenticated("This route takes only a Google ID token of the agent's task account.");
  }

  return {
    '/tasks': (exchange) =>
      respond<'POST /tasks'>(exchange, async () => {
        const { request, log, trace } = exchange;
        await requireGoogle(request);
        const job = await readBody(request, jobSchema);
        await jobs.run(job, { log, trace }).catch((error: unknown) => {
          const namesSession = job.kind === 'drain' || job.kind === 'deliver';
          throw toProblem(
            error,
            withFields(log, { job, session: namesSession ? job.id : undefined }),
          );
        });
        return { status: 204 };
      }),
    '/sweep': (exchange) =>
      respond<'POST /sweep'>(exchange, async (readers) => {
        await requireGoogle(exchange.request);
        const { everything = false } = await readers.readBody(sweepRequest);
        return { status: 200, body: await sweep(database, scheduler, { everything }) };
      }),
  };
}
