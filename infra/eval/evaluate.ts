import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Agent } from '../../shared/agent/define-agent.js';
import { chooseModel } from '../../shared/agent/model/model-settings.js';
import { isPlainRead } from '../../shared/tool/protocol/manifest.js';
import { webhookUrlVariable } from '../../shared/webhook/webhook-url.js';
import { parseLogEntry } from '../common/parse-log-entry.js';
import { chooseLocalModel } from '../stand-in/choose-model.js';
import { EVAL_FILE, loadEvalEnvironment } from './eval-environment.js';
import { inLane } from './lanes.js';
import { bundleApp } from './load-app.js';
import { playAll } from './play-all.js';
import { LISTED_PRICES, type Prices } from './prices.js';
import { readScenarios } from './read-scenarios.js';
import { summarize, type Report } from './report.js';

/** Runs the project in this process, so it takes over the environment and `console.log`. */
export async function evaluate(options: {
  root: string;
  paths: string[];
  repeat: number;
  concurrency: number;
  personModel?: string;
  prices?: Prices;
  /** Called when the runs begin. Its signal ends them, with a report of those that have finished. */
  watchForStop: () => AbortSignal;
}): Promise<Report> {
  const { root, paths, repeat, concurrency } = options;
  const settings = loadEvalEnvironment(root, process.env);
  const model = await chooseLocalModel(settings);
  const scratch = await mkdtemp(join(tmpdir(), 'surehand-eval-'));
  const { log } = console;
  try {
    // Before the project loads, since a module may read a variable at its top.
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, { METADATA_SERVER_DETECTION: 'none' }, settings);
    for (const [name, value] of Object.entries({ ...model.environment, K_SERVICE: undefined })) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
    console.log = (line: unknown) =>
      void (parseLogEntry(String(line))?.severity === 'ERROR' && console.error(line));
    const loadApp = await bundleApp(root, scratch);
    const { agent } = await inLane(loadApp);
    setDeclaredVariables(agent);

    const manifests = agent.tools.map(({ manifest }) => manifest);
    const scenarios = readScenarios(
      paths,
      manifests.map(({ name }) => name),
      manifests.filter(isPlainRead).map(({ name }) => name),
    );
    const { isStandIn } = model;
    const agentModel = isStandIn ? model.description : chooseModel(agent.options.model);
    const { personModel = agentModel, prices = [] } = options;
    const played = await playAll({
      // Keyword matching cannot play a person, and whatever came of it would prove nothing.
      scenarios: scenarios.filter(({ persona }) => !(persona && isStandIn)),
      ...{ repeat, concurrency, personModel, loadApp },
      signal: options.watchForStop(),
    });
    return summarize(scenarios, played, {
      ...{ model: agentModel, personModel, isStandIn, repeat },
      prices: new Map(isStandIn ? [] : [...LISTED_PRICES, ...prices]),
    });
  } finally {
    console.log = log;
    await model.close();
    await rm(scratch, { recursive: true, force: true });
  }
}

function setDeclaredVariables(agent: Agent): void {
  const clouds = [agent, ...agent.tools.map((tool) => tool.toolset ?? tool)].map(
    ({ cloud }) => cloud,
  );
  for (const cloud of clouds) {
    for (const [name, value] of Object.entries(cloud.variables ?? {})) process.env[name] ??= value;
  }
  const unset = new Set(
    clouds.flatMap(({ secrets = [] }) => secrets).filter((name) => !process.env[name]),
  );
  if (unset.size > 0)
    console.error(`Warning: ${EVAL_FILE} has no test value for ${[...unset].join(', ')}.`);
  // Nothing serves them here, but a tool may put one in a link.
  for (const { name } of agent.options.webhooks ?? [])
    process.env[webhookUrlVariable(name)] ??= `http://127.0.0.1:8080/webhooks/${name}`;
}
