import { parseArgs } from 'node:util';
import type { Environment, Service } from './service.js';

/** Gives the plan of each service that `args` names, or throws with all that stands in the way. */
export function planRun(
  services: Service<unknown>[],
  args: string[],
  environment: Environment,
  id: string,
) {
  const usage = `Usage: npm run test:live -- [--dry-run] ${services.map(({ name }) => `[${name}]`).join(' ')}`;
  const { positionals, values } = parseArgs({ args, strict: false });
  const names = positionals.flatMap((given) => given.toLowerCase().split(',')).filter(Boolean);
  const { 'dry-run': dryRun, ...options } = values;
  const [unknown] = [
    ...Object.keys(options).map((option) => `--${option}`),
    ...names.filter((given) => !services.some(({ name }) => name === given)),
  ];
  if (unknown) throw new Error(`${unknown} is no service or option.\n${usage}`);

  const plans = new Map<Service<unknown>, string>();
  const refusals = [];
  for (const service of services.filter(({ name }) => names.includes(name))) {
    const refuse = (reason) => refusals.push(`${service.title}: ${reason}`);
    try {
      plans.set(service, service.plan(environment, id));
    } catch (error) {
      refuse(error.message);
    }
    for (const variable of service.redirects.filter((name) => environment[name]))
      refuse(`${variable} is set, so the run would not meet the real service. Unset it.`);
  }
  if (refusals.length > 0) throw new Error(refusals.join('\n'));
  // npm keeps the flag to itself unless `--` comes before it.
  return { plans, dryRun: Boolean(dryRun) || environment.npm_config_dry_run === 'true' };
}
