import { createTaskQueue, createTaskSchema } from '../../infra/dev/queue/task-queue.js';
import { createHandler, routeNotFound, sendJson } from '../../shared/http/create-handler.js';
import { HttpProblem } from '../../shared/http/problem.js';
import { readJson } from '../../shared/http/read-body.js';

const ROUTE = /^\/v2\/(.+\/queues(?:\/([\w-]+))?)(:pause|\/tasks)?(?:\/([\w-]+))?$/;

/** Cloud Tasks' REST API around the local stack's queue. It keeps tasks, and runs none. */
export function createCloudTasks() {
  const queues = new Map();

  async function answer(request, path) {
    const [, name, id, action = '', taskId] = ROUTE.exec(path) ?? [];
    if (name && !id && request.method === 'POST') {
      const created = await readJson(request);
      const add = createTaskQueue({
        name: created.name,
        signal: AbortSignal.abort(),
        dispatch: async () => true,
      });
      queues.set(created.name, { add, tasks: new Map(), state: 'RUNNING' });
      return created;
    }
    const queue = queues.get(name);
    if (!queue) throw new HttpProblem(404, 'NOT_FOUND', 'Queue does not exist.');

    switch (`${request.method} ${action}${taskId ? '/id' : ''}`) {
      case 'POST :pause':
        return { name, state: (queue.state = 'PAUSED') };
      case 'DELETE ':
        return (queues.delete(name), {});
      case 'POST /tasks': {
        const body = await readJson(request);
        // The schema leaves out the fields that the local stack has no use for.
        const added = queue.add(createTaskSchema.parse(body).task);
        queue.tasks.set(added.name, { ...added, ...body.task });
        return queue.tasks.get(added.name);
      }
      case 'GET /tasks':
        return queue.tasks.size > 0 ? { tasks: [...queue.tasks.values()] } : {};
      case 'DELETE /tasks/id':
        return (queue.tasks.delete(`${name}/tasks/${taskId}`), {});
      default:
        throw routeNotFound();
    }
  }

  const handle = createHandler(async ({ request, response, path }) =>
    sendJson(response, 200, await answer(request, path)),
  );
  return { queues, handle };
}
