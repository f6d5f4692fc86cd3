import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { EARLY_MS } from '../../../shared/agent/schedule/job.js';
import { Scheduler } from '../../../shared/agent/schedule/scheduler.js';
import { randomId } from '../../../shared/agent/storage/ids.js';
import { createCloudTasks } from '../../support/cloud-tasks.js';
import { fetchGoogleToken, requireVariables, serveLoopback, type Service } from '../service.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const QUEUE_READY_MS = 120_000;
// The queue is paused. Even so, its tasks go to a name that can never resolve.
const AGENT = 'https://agent.invalid';

const newJob = () => ({ kind: 'probe', id: randomId() });
const inAnHour = () => Date.now() + HOUR_MS;
const queuesOf = ({ GOOGLE_CLOUD_PROJECT, GOOGLE_CLOUD_REGION }) =>
  `projects/${GOOGLE_CLOUD_PROJECT}/locations/${GOOGLE_CLOUD_REGION}/queues`;

/** The product only creates tasks. This makes their queue, and reads them back. */
async function connect() {
  const { SUREHAND_TASKS_URL: fake } = process.env;
  const headers = {
    'content-type': 'application/json',
    ...(!fake && { authorization: `Bearer ${await fetchGoogleToken()}` }),
  };
  return async (method, path, body?) => {
    const response = await fetch(`${fake ?? 'https://cloudtasks.googleapis.com'}/v2/${path}`, {
      method,
      headers,
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(30_000),
    });
    if (response.ok) return response.json();
    throw new Error(`Cloud Tasks answered ${response.status}: ${await response.text()}`);
  };
}

/** A new queue can be reported missing for a minute. */
async function whenReady(work, signal?) {
  const deadline = Date.now() + QUEUE_READY_MS;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!/Queue does not exist/.test(error.message) || Date.now() > deadline) throw error;
      await sleep(2000, undefined, { signal });
    }
  }
}

async function open({ id, signal, defer }) {
  const call = await connect();
  const queue = `${queuesOf(process.env)}/${id}`;
  let isRefused = false;
  defer(`the queue ${queue}`, () => isRefused || whenReady(() => call('DELETE', queue)));
  await call('POST', queuesOf(process.env), { name: queue }).catch((error) => {
    isRefused = /answered 4/.test(error.message);
    throw error;
  });
  await whenReady(() => call('POST', `${queue}:pause`, {}), signal);

  function schedule(job, at?, name = queue) {
    Object.assign(process.env, { SUREHAND_QUEUE: name, SUREHAND_AGENT_URL: `${AGENT}/agent` });
    return new Scheduler().schedule(job, at);
  }
  async function findTasks(job) {
    const { tasks = [] } = await call('GET', `${queue}/tasks?responseView=FULL`);
    return tasks.filter(({ httpRequest }) => atob(httpRequest.body) === JSON.stringify(job));
  }
  await whenReady(() => schedule(newJob(), inAnHour()), signal);
  return { queue, call, schedule, findTasks };
}

const dueInHours = ({ scheduleTime }) => (Date.parse(scheduleTime) - Date.now()) / HOUR_MS;

export const cloudTasks: Service<Awaited<ReturnType<typeof open>>> = {
  name: 'tasks',
  title: 'Cloud Tasks',
  redirects: ['SUREHAND_TASKS_URL'],
  plan(environment, id) {
    requireVariables(
      environment,
      'GOOGLE_CLOUD_PROJECT',
      'GOOGLE_CLOUD_REGION',
      'SUREHAND_TASKS_ACCOUNT',
    );
    return `It will create the paused queue ${queuesOf(environment)}/${id}, with about ten tasks that never run, and delete it.`;
  },
  async standIn(defer) {
    const environment = {
      SUREHAND_TASKS_URL: await serveLoopback(createCloudTasks().handle, defer),
      SUREHAND_TASKS_ACCOUNT: 'tasks@demo-surehand.iam.gserviceaccount.com',
      GOOGLE_CLOUD_REGION: 'local',
    };
    return { met: 'a fake', environment };
  },
  open,
  assumptions: {
    async 'A task keeps its job, its time, its address and a deadline of 30 minutes.'({
      schedule,
      findTasks,
    }) {
      const [job, at] = [newJob(), inAnHour()];
      await schedule(job, at);
      const tasks = await findTasks(job);
      const headers = { 'Content-Type': 'application/json' };
      expect(tasks).toMatchObject([
        {
          dispatchDeadline: '1800s',
          httpRequest: { url: `${AGENT}/agent/tasks`, httpMethod: 'POST', headers },
        },
      ]);
      expect(Math.abs(Date.parse(tasks[0].scheduleTime) - at)).toBeLessThanOrEqual(EARLY_MS);
    },

    async "A task is to be signed as the given account, for the agent's origin."({
      schedule,
      findTasks,
    }) {
      const job = newJob();
      await schedule(job, inAnHour());
      const oidcToken = {
        serviceAccountEmail: process.env.SUREHAND_TASKS_ACCOUNT,
        audience: AGENT,
      };
      expect(await findTasks(job)).toMatchObject([{ httpRequest: { oidcToken } }]);
    },

    async 'The same job for the same time gives one task, and no error.'({ schedule, findTasks }) {
      const [job, at] = [newJob(), inAnHour()];
      await schedule(job, at);
      await schedule(job, at);
      expect(await findTasks(job)).toHaveLength(1);
    },

    async 'The name of a task that is gone stays taken for a while.'({
      call,
      schedule,
      findTasks,
    }) {
      const [job, at] = [newJob(), inAnHour()];
      await schedule(job, at);
      await call('DELETE', (await findTasks(job))[0].name);
      await schedule(job, at);
      expect(await findTasks(job)).toEqual([]);
    },

    async 'A job with no time is due at once, as often as it is sent.'({ schedule, findTasks }) {
      const job = newJob();
      await schedule(job);
      await schedule(job);
      const now = expect.closeTo(0, 1);
      expect((await findTasks(job)).map(dueInHours)).toEqual([now, now]);
    },

    async 'A job whose time has passed is taken, and is due.'({ schedule, findTasks }) {
      const job = newJob();
      await schedule(job, Date.now() - DAY_MS);
      expect(dueInHours((await findTasks(job))[0])).toBeLessThan(0.05);
    },

    async 'A task can wait as long as the agent ever asks, which is one to two weeks.'({
      schedule,
      findTasks,
    }) {
      const job = newJob();
      await schedule(job, Date.now() + 365 * DAY_MS);
      expect(dueInHours((await findTasks(job))[0])).toBeGreaterThan(7 * 24 - 1);
    },

    async 'A queue that does not exist gives an error, and not the answer to a repeated task.'({
      queue,
      schedule,
    }) {
      const sent = schedule(newJob(), inAnHour(), `${queue}-missing`);
      expect(await sent.then(() => 'no error', String)).toMatch(/Cloud Tasks answered 40[04]/);
    },
  },
};
