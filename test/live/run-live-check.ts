import { randomBytes } from 'node:crypto';
import { checkService } from './check-service.js';
import { planRun } from './plan-run.js';
import { hasFailed, writeReport } from './write-report.js';

const EXIT = { passed: 0, failed: 1, refused: 2, stopped: 130 };
const SECRETS = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'STRIPE_SECRET_KEY'];

/** Meets the services that `args` names, or else every service's stand-in. Gives the exit code. */
export async function runLiveCheck({ services, args, environment: given, signal, print: write }) {
  const environment = Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
  const id = `surehand-live-${randomBytes(6).toString('hex')}`;
  let plans, dryRun;
  try {
    ({ plans, dryRun } = planRun(services, args, environment, id));
  } catch (error) {
    write(`${error.message}\nNothing was run.`);
    return EXIT.refused;
  }

  const isLive = plans.size > 0;
  // A service's error can quote the key that it was sent.
  const secrets = isLive ? SECRETS.flatMap((name) => environment[name] ?? []) : [];
  const print = (text) => write(secrets.reduce((rest, key) => rest.replaceAll(key, '[key]'), text));
  print(
    isLive
      ? 'This run uses real services.'
      : 'No service is named, so this run uses no real one and no credentials.',
  );
  for (const [{ title }, plan] of plans) print(`  ${title}: ${plan}`);
  if (dryRun) return (print('This was a dry run, and nothing was sent.'), EXIT.passed);

  const outcomes = [];
  for (const service of services) {
    const { title } = service;
    if (isLive && !plans.has(service)) outcomes.push({ title, skipped: 'it was not named' });
    else if (signal.aborted) outcomes.push({ title, skipped: 'the run was stopped' });
    else outcomes.push(await checkService(service, { isLive, environment, id, signal, print }));
  }
  print(writeReport(outcomes));
  if (signal.aborted) return EXIT.stopped;
  return outcomes.some(hasFailed) ? EXIT.failed : EXIT.passed;
}
