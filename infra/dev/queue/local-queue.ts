import { setMaxListeners } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { methodNotAllowed, sendJson } from '../../../shared/http/create-handler.js';
import { readBody } from '../../../shared/http/read-body.js';
import type { LocalIdTokens } from '../local-id-tokens.js';
import { requireGet, type Route } from '../server/stack-server.js';
import { LOCAL_PROJECT_ID } from '../store/choose-store.js';
import { createTaskQueue, createTaskSchema, refuseTask } from './task-queue.js';

const QUEUE = `projects/${LOCAL_PROJECT_ID}/locations/local/queues/surehand`;
const ACCOUNT = `tasks@${LOCAL_PROJECT_ID}.iam.gserviceaccount.com`;
const SWEEP_INTERVAL_MS = 60_000;

const NO_QUEUE_WARNING =
  'Warning: The agent has left work for later, which needs a queue once it is deployed. An agent with only lookups gets none, so queued messages and events would answer 501. Give the agent cloud: { queue: true }.';

export interface LocalQueue {
  /** What a function needs to create tasks, and the agent to check who delivers them. */
  environment: NodeJS.ProcessEnv;
  routes: Route[];
  /** Gives tasks to what an earlier stack left open, and from then on to what is overdue. */
  startSweeping(): void;
  stop(): void;
}

/** Stands in for Cloud Tasks and Cloud Scheduler. It calls nothing but the stack's own agent. */
export function createLocalQueue(options: {
  url: string;
  data: string;
  tokens: LocalIdTokens;
  /** Whether a deploy would give the agent a queue. */
  isDeclared: () => boolean;
  print: (text: string) => void;
}): LocalQueue {
  const { url, tokens, isDeclared, print } = options;
  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(0, signal);
  // A sweep starts the agent, which an app that has never had a task is spared.
  const usedMark = join(options.data, 'queue-used');
  let hasWarned = false;
  let owesFullSweep = true;
  let sweeper: NodeJS.Timeout | undefined;

  async function post(path: string, body: Buffer | string, headers: object): Promise<boolean> {
    const response = await fetch(`${url}/agent${path}`, {
      method: 'POST',
      headers: { ...headers, authorization: `Bearer ${await tokens.sign(ACCOUNT)}` },
      body,
      signal,
    });
    await response.arrayBuffer();
    return response.ok;
  }

  const addTask = createTaskQueue({
    name: QUEUE,
    signal,
    dispatch: ({ httpRequest: { body, headers } }) =>
      post('/tasks', Buffer.from(body, 'base64'), headers),
  });

  async function sweep(): Promise<void> {
    if (!isDeclared() && !existsSync(usedMark)) return;
    const body = JSON.stringify(owesFullSweep ? { everything: true } : {});
    const headers = { 'content-type': 'application/json' };
    if (await post('/sweep', body, headers).catch(() => false)) owesFullSweep = false;
  }

  const createTask: Route['handle'] = async (request, response) => {
    if (request.method !== 'POST') throw methodNotAllowed(['POST']);
    const { task } = await readBody(request, createTaskSchema);
    const { url: target, oidcToken } = task.httpRequest;
    if (target !== `${url}/agent/tasks`) throw refuseTask(`A task goes to ${url}/agent/tasks.`);
    if (oidcToken.serviceAccountEmail !== ACCOUNT || oidcToken.audience !== url)
      throw refuseTask(`A task is signed as ${ACCOUNT}, for ${url}.`);
    if (!existsSync(usedMark)) writeFileSync(usedMark, '');
    if (!isDeclared() && !hasWarned) {
      hasWarned = true;
      print(NO_QUEUE_WARNING);
    }
    sendJson(response, 200, addTask(task));
  };

  return {
    environment: {
      SUREHAND_QUEUE: QUEUE,
      SUREHAND_TASKS_URL: `${url}/google`,
      SUREHAND_TASKS_ACCOUNT: ACCOUNT,
      SUREHAND_GOOGLE_KEYS_URL: `${url}/google/keys`,
      SUREHAND_AGENT_URL: `${url}/agent`,
    },
    routes: [
      { label: '', pattern: new RegExp(`^/google/v2/${QUEUE}/tasks$`), handle: createTask },
      {
        label: '',
        pattern: /^\/google\/keys$/,
        async handle(request, response) {
          requireGet(request);
          sendJson(response, 200, await tokens.publicKeys());
        },
      },
    ],
    startSweeping() {
      void sweep();
      sweeper = setInterval(() => void sweep(), SWEEP_INTERVAL_MS);
    },
    stop() {
      clearInterval(sweeper);
      stopping.abort();
    },
  };
}
