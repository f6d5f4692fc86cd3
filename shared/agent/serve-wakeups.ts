import {
  createHandler,
  methodNotAllowed,
  routeNotFound,
  type Handler,
} from '../http/create-handler.js';
import { checkSettings } from '../http/settings.js';
import { takeOverServer } from '../http/take-over-server.js';
import { postWakeup } from './routes/wakeup-route.js';
import { Scheduler } from './schedule/scheduler.js';

/** IAM is per service, so a webhook that may only wake calls gets a function with only that route. */
export function serveWakeups(): Handler {
  checkSettings(['SUREHAND_QUEUE', 'SUREHAND_AGENT_URL', 'SUREHAND_TASKS_ACCOUNT']);
  const handler = createHandler(async (exchange) => {
    if (exchange.path !== '/wakeups') throw routeNotFound();
    if (exchange.request.method !== 'POST') throw methodNotAllowed(['POST']);
    await postWakeup(new Scheduler(), exchange);
  });
  return takeOverServer(handler);
}
