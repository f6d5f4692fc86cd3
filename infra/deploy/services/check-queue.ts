import type { Service } from '../cloud/read-service.js';
import type { Deployment } from '../deployment.js';
import { accountMember, TASKS } from '../target/names.js';
import type { CloudFunction } from './cloud-function.js';

/** Refuses a partial deploy that would put side effects in front of an agent with no queue. */
export async function checkQueue(
  { target, state }: Deployment,
  agent: CloudFunction | undefined,
  service: Service | undefined,
  { provisions, deploysAgent }: { provisions: boolean; deploysAgent: boolean },
): Promise<void> {
  if (!agent?.queue || !service || service.variables.includes('SUREHAND_QUEUE')) return;
  // CI's account may list neither queues nor jobs, but provisioning also leaves this binding.
  const isProvisioned =
    provisions ||
    (await state.bindings(['run', 'services', service.name])).some(
      ({ member }) => member === accountMember(target, TASKS),
    );
  if (deploysAgent && isProvisioned) return;
  throw new Error(
    'The agent now needs a queue, and is deployed without one. Have a project owner run: surehand deploy',
  );
}
