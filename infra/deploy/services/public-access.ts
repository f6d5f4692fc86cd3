import { syncBindings } from '../bindings.js';
import type { Service } from '../cloud/read-service.js';
import type { Change, Deployment } from '../deployment.js';
import { EVERYONE, INVOKER } from './connect-function.js';

const ALL_USERS = { role: INVOKER, member: 'allUsers' };

/** Turns IAM's check back on, so that a function that is now private closes even if its build fails. */
export async function closeService(deployment: Deployment, service: Service): Promise<void> {
  if (service.skipsIam) await deployment.apply([setCheck(deployment, service.name, true)]);
}

/** A function that has left the project would otherwise go on serving anyone, with its old code. */
export async function closeLeftover(deployment: Deployment, service: Service): Promise<void> {
  await closeService(deployment, service);
  await syncBindings(deployment, {
    resource: ['run', 'services', service.name],
    wanted: [],
    governs: ({ role, member }) => role === INVOKER && EVERYONE.includes(member),
  });
}

/** Opens a service that checks IAM. One that is open through `allUsers` stays as it is. */
export async function openService(deployment: Deployment, name: string): Promise<void> {
  const bindings = await deployment.state.bindings(['run', 'services', name]);
  if (bindings.some(({ role, member }) => role === INVOKER && member === ALL_USERS.member)) return;
  await deployment.apply([setCheck(deployment, name, false)]).catch((error: unknown) => {
    if (!requiresCheck(error)) throw error;
    return bindEveryone(deployment, name);
  });
}

/** Whether an organization's policy forbids turning the check off. */
export function requiresCheck(error: unknown): boolean {
  return /requireInvokerIam/i.test((error as Error).message);
}

export async function bindEveryone(deployment: Deployment, name: string): Promise<void> {
  deployment.report(`Your organization requires IAM's check, so ${name} is opened to allUsers.`);
  const resource = ['run', 'services', name];
  await syncBindings(deployment, { resource, wanted: [ALL_USERS], governs: () => false }).catch(
    (cause: Error) => {
      throw new Error(
        `${name} cannot be made public. Ask for an exception to the policy run.managed.requireInvokerIam. ${cause.message}`,
        { cause },
      );
    },
  );
}

function setCheck({ target }: Deployment, name: string, isOn: boolean): Change {
  return {
    title: `Making ${name} ${isOn ? 'private' : 'public'}, which needs run.services.setIamPolicy`,
    args: [
      ...['run', 'services', 'update', name, `--region=${target.region}`],
      isOn ? '--invoker-iam-check' : '--no-invoker-iam-check',
    ],
  };
}
