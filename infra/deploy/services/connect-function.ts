import { AGENT } from '../../project/project.js';
import { syncBindings } from '../bindings.js';
import { CALLERS_VARIABLE, type Service } from '../cloud/read-service.js';
import type { Change, Deployment } from '../deployment.js';
import { accountEmail, serviceName, serviceUrl, TASKS } from '../target/names.js';
import type { Target } from '../target/read-target.js';
import type { CloudFunction } from './cloud-function.js';

export const INVOKER = 'roles/run.invoker';
export const EVERYONE = ['allUsers', 'allAuthenticatedUsers'];

/** Says who may invoke a function, which can be done only once its service exists. */
export function grantCallers(
  deployment: Deployment,
  one: CloudFunction,
  service: Service | undefined,
  /** The members whose right to invoke the agent is the deployment's to take away. */
  managed: string[],
): Promise<void> {
  const revocable = [...(one.kind === 'agent' ? managed : []), ...(service?.callers ?? [])];
  return syncBindings(deployment, {
    resource: ['run', 'services', serviceName(deployment.target, one.name)],
    wanted: one.callers.map((member) => ({ role: INVOKER, member })),
    governs: ({ role, member }) =>
      role === INVOKER &&
      (EVERYONE.includes(member) ? !one.isPublic : isClosed(one) || revocable.includes(member)),
  });
}

export function noteCallers(one: CloudFunction): Record<string, string> {
  return isClosed(one) || one.callers.length === 0
    ? {}
    : { [CALLERS_VARIABLE]: one.callers.join(' ') };
}

/** Whoever invokes a tool can act as any user. Who calls the agent may also be granted by hand. */
function isClosed({ kind }: CloudFunction): boolean {
  return kind === 'tool' || kind === 'wakeups';
}

export async function scheduleSweeps(
  deployment: Deployment,
  functions: CloudFunction[],
): Promise<void> {
  const { target, projectNumber } = deployment;
  const jobs = await listJobs(deployment);
  const changes = functions.flatMap(({ name, sweepSchedule, queue }): Change[] => {
    const id = jobId(serviceName(target, name));
    const job = jobs.find((candidate) => candidate.id === id);
    if (job?.schedule === sweepSchedule) return [];
    if (!sweepSchedule) return [deleteJob(target, id)];
    const url = serviceUrl(target, name, projectNumber);
    const args = [
      ...[
        'scheduler',
        'jobs',
        job ? 'update' : 'create',
        'http',
        id,
        `--location=${target.region}`,
      ],
      ...[`--schedule=${sweepSchedule}`, `--uri=${url}/sweep`, '--http-method=POST'],
      // A tool is called as the agent, so that no one else needs the right to invoke it.
      ...[
        `--oidc-service-account-email=${accountEmail(target, queue ? TASKS : AGENT)}`,
        `--oidc-token-audience=${url}`,
      ],
    ];
    return [{ title: `Scheduling the sweep of ${name}`, args }];
  });
  await deployment.apply(changes);
}

export async function listJobs({ state }: Deployment): Promise<{ id: string; schedule: string }[]> {
  return (await state.apis()).includes('cloudscheduler.googleapis.com') ? state.jobs() : [];
}

export function jobId(service: string): string {
  return `${service}-surehand-sweep`;
}

export function deleteJob({ region }: Target, id: string): Change {
  return {
    title: `Deleting the job ${id}`,
    args: ['scheduler', 'jobs', 'delete', id, `--location=${region}`],
  };
}
