import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { webhookUrlVariable } from '../../shared/webhook/webhook-url.js';
import { parseLogEntry } from '../common/parse-log-entry.js';
import { chooseLocalModel } from '../stand-in/choose-model.js';
import { EVAL_FILE, loadEvalEnvironment } from './eval-environment.js';
import { loadApp } from './load-app.js';
import { playScenario, type Run } from './play-scenario.js';
import { readScenarios } from './read-scenarios.js';
import { summarize, type Report } from './report.js';

/** Runs the project in this process, so it takes over the environment and `console.log`. */
export async function evaluate(options: {
  root: string;
  paths: string[];
  repeat: number;
}): Promise<Report> {
  const { root, paths, repeat } = options;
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
    const app = await loadApp(root, scratch);
    const clouds = [app.agent, ...app.agent.tools.map((tool) => tool.toolset ?? tool)].map(
      ({ cloud }) => cloud,
    );
    for (const cloud of clouds) {
      for (const [name, value] of Object.entries(cloud.variables ?? {}))
        process.env[name] ??= value;
    }
    const unset = new Set(
      clouds.flatMap(({ secrets = [] }) => secrets).filter((name) => !process.env[name]),
    );
    if (unset.size > 0)
      console.error(`Warning: ${EVAL_FILE} has no test value for ${[...unset].join(', ')}.`);
    // Nothing serves them here, but a tool may put one in a link.
    for (const { name } of app.agent.options.webhooks ?? [])
      process.env[webhookUrlVariable(name)] ??= `http://127.0.0.1:8080/webhooks/${name}`;

    const scenarios = readScenarios(
      paths,
      app.agent.tools.map(({ manifest }) => manifest.name),
    );
    const results = [];
    for (const [index, scenario] of scenarios.entries()) {
      console.error(`[${index + 1}/${scenarios.length}] ${scenario.name}`);
      const runs: Run[] = [];
      while (runs.length < repeat) runs.push(await playScenario(app, scenario));
      results.push({ name: scenario.name, runs });
    }
    return summarize(results, model);
  } finally {
    console.log = log;
    await model.close();
    await rm(scratch, { recursive: true, force: true });
  }
}
