// The deploy's check of the queue. The task may reach another instance, so it lifts a stored lock.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Scheduler } from '../schedule/scheduler.js';
import { expiryAfter, type Database } from '../storage/database.js';
import { deriveId, randomId } from '../storage/ids.js';

const POLL_MS = 250;

export async function probeQueue(
  database: Database,
  scheduler: Scheduler,
  signal: AbortSignal,
): Promise<void> {
  if (scheduler.kind !== 'queue') return;
  const { store, locks } = database;
  const id = randomId();
  await store.commit([locks.create(lockId(id), { actionId: id, expiresAt: expiryAfter(1) })]);
  await scheduler.schedule({ kind: 'probe', id });
  while (await locks.get(lockId(id))) {
    if (signal.aborted) throw new Error(describeLoss());
    await sleep(POLL_MS);
  }
}

export async function answerProbe({ store, locks }: Database, id: string): Promise<void> {
  await store.commit([locks.delete(lockId(id))]);
}

function lockId(id: string): string {
  return deriveId('probe', id);
}

function describeLoss(): string {
  const { SUREHAND_QUEUE, SUREHAND_AGENT_URL, SUREHAND_TASKS_ACCOUNT } = process.env;
  return `Cloud Tasks took a task, but it has not arrived at ${SUREHAND_AGENT_URL}/tasks. Check that ${SUREHAND_QUEUE} is not paused, that ${SUREHAND_TASKS_ACCOUNT} has roles/run.invoker on the agent, and that the agent's ingress lets Cloud Tasks in.`;
}
