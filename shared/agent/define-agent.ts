import { backendAuth } from '../auth/backend-auth.js';
import type { Authenticate } from '../auth/identity.js';
import { createHandler, type Handler } from '../http/create-handler.js';
import { rootLog } from '../http/log.js';
import { readTrace } from '../http/trace.js';
import { findLocalStore } from '../store/local-store.js';
import { openStore } from '../store/open-store.js';
import { listTools } from '../tool/define-toolset.js';
import { checkOptionNames } from '../tool/definition/check-option-names.js';
import type { CloudSettings } from '../tool/definition/cloud-settings.js';
import type { Tool, Toolset } from '../tool/definition/tool.js';
import { Actions } from './actions/actions.js';
import { OPTION_NAMES, usesQueue, type AgentOptions } from './agent-options.js';
import { Jobs } from './jobs/jobs.js';
import { sweep } from './jobs/sweep.js';
import { createGemini } from './model/gemini.js';
import { agUiRoutes } from './routes/ag-ui/run-route.js';
import { auditRoutes } from './routes/audit-routes.js';
import { exportRoutes } from './routes/export-route.js';
import { fileRoutes } from './routes/file-routes.js';
import { claimRoutes, postGuest } from './routes/guest-routes.js';
import { inboxRoutes } from './routes/inbox-routes.js';
import { createReadiness } from './routes/readiness.js';
import { createRouter } from './routes/router.js';
import { sessionRoutes } from './routes/session-routes.js';
import { staffRoutes } from './routes/staff-routes.js';
import { taskRoutes } from './routes/task-routes.js';
import { Throttle } from './routes/throttle.js';
import { createTurnTaker, turnRoutes } from './routes/turn-routes.js';
import { postWakeup } from './routes/wakeup-route.js';
import { withdrawRoutes } from './routes/withdraw-route.js';
import { Scheduler } from './schedule/scheduler.js';
import { Timers } from './schedule/timers.js';
import { UnsealingToolbox } from './sessions/unsealing-toolbox.js';
import { openStorage } from './sessions/storage.js';
import { readSettings } from './settings.js';
import { openBucket } from './storage/bucket/bucket.js';
import { Turns } from './turns/turns.js';

export interface Agent {
  readonly kind: 'surehand.agent';
  readonly tools: Tool[];
  readonly cloud: CloudSettings;
  /** Serves the agent's routes: `app.use('/agent', agent.handler)`. */
  readonly handler: Handler;
  /** In your own server: takes up all that was waiting when the last process ended. */
  sweep(): Promise<void>;
  /** @internal For a built function, which Cloud Run's IAM guards. */
  readonly builtHandler: Handler;
  /** @internal */
  readonly options: AgentOptions;
}

/**
 * Declares the agent that runs conversations. Built, it calls each tool's function over HTTP;
 * unbuilt, it runs them in-process. It needs no secret or network until its first request.
 *
 * @example
 * export default defineAgent({ instructions: 'You help with orders.', tools: [trackOrder] });
 */
export function defineAgent(given: AgentOptions<Tool | Toolset>): Agent {
  checkOptionNames('The agent', given, OPTION_NAMES);
  const options = { ...given, tools: listTools(given.tools) };
  const settings = readSettings(options);

  const store =
    options.store ??
    openStore({ database: process.env.SUREHAND_CONVERSATIONS_DATABASE || undefined });
  const { retentionDays } = settings.limits;
  const bucket = openBucket(retentionDays, () => Boolean(options.store ?? findLocalStore()));
  const storage = openStorage(store, bucket, retentionDays);
  const { database } = storage;
  const gemini = createGemini(options);
  const toolbox = new UnsealingToolbox(options.tools, (key) => bucket.read(key));
  const timers = new Timers(
    (job) => jobs.run(job, { log: rootLog, trace: readTrace({}) }),
    () => sweep(database, scheduler, { everything: false }),
  );
  const scheduler: Scheduler = new Scheduler(timers);
  const actions = new Actions(database, toolbox, scheduler, settings);
  const turns = new Turns(storage, gemini, toolbox, actions, scheduler, settings);
  const jobs: Jobs = new Jobs(storage, gemini, actions, turns, scheduler, settings);

  const throttle = new Throttle(settings.limits.requestsPerMinute);
  const take = createTurnTaker(storage, settings, turns, jobs);
  const route = createRouter(
    settings,
    throttle,
    {
      ...sessionRoutes(storage, actions, jobs),
      ...turnRoutes(database, settings, scheduler, take),
      ...fileRoutes(storage, settings),
      ...exportRoutes(storage),
      ...claimRoutes(database, settings, turns, jobs),
      ...withdrawRoutes(database, settings, jobs),
      ...inboxRoutes(storage, settings, scheduler),
      ...staffRoutes(storage, settings, actions, scheduler, jobs),
      ...auditRoutes(database, settings),
      ...agUiRoutes(storage, settings, actions, jobs, take),
    },
    {
      ...taskRoutes(database, scheduler, jobs),
      '/guests': (exchange) => postGuest(settings, throttle, exchange),
      '/wakeups': (exchange) => postWakeup(scheduler, exchange, throttle),
    },
    createReadiness(storage, gemini, scheduler, settings),
  );

  let mustSweep = usesQueue(options);
  async function sweepAll(): Promise<void> {
    if (scheduler.kind === 'timers') timers.keepSweeping();
    await sweep(database, scheduler, { everything: true });
  }
  const handleWith = (usualAuth?: Authenticate): Handler =>
    createHandler((exchange) => {
      if (mustSweep && scheduler.kind === 'timers') {
        mustSweep = false;
        sweepAll().catch((error: unknown) =>
          exchange.log.warn('The sweep after a restart failed', { error }),
        );
      }
      return route(exchange, usualAuth);
    });

  return Object.freeze<Agent>({
    kind: 'surehand.agent',
    tools: options.tools,
    cloud: options.cloud ?? {},
    handler: handleWith(),
    builtHandler: handleWith(backendAuth()),
    sweep: sweepAll,
    options,
  });
}
