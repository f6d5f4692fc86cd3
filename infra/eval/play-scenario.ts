import { chooseModel } from '../../shared/agent/model/model-settings.js';
import { AgentError, type Turn } from '../../shared/client/index.js';
import type { Store } from '../../shared/store/store.js';
import { Conversation } from './conversation.js';
import { findUnwanted, judgePersona } from './judge-persona.js';
import { findFailures, findForbidden, findWrongReads } from './judge.js';
import { renewStore } from './lanes.js';
import type { App } from './load-app.js';
import { isProviderFault, Meter, type Spending } from './meter.js';
import type { Line } from './person-prompt.js';
import { Person } from './person.js';
import { playPersona } from './play-persona.js';
import { playTurns } from './play-turns.js';
import type { Scenario } from './scenario.js';
import { serveApp } from './serve-app.js';

export interface Run {
  /** What the provider failed to do. Such a run has neither passed nor failed. */
  fault?: string;
  failures: string[];
  repairs: number;
  reasks: number;
  spent: { agent: Spending[]; person: Spending[] };
  turns: Turn[];
  /** A persona's chat. */
  transcript?: Line[];
}

/** One run, on a store of its own that starts with the sample data. */
export async function playScenario(
  app: App,
  scenario: Scenario,
  personModel = chooseModel(app.agent.options.model),
): Promise<Run> {
  const store = renewStore();
  await app.seed?.();
  await writeGiven(store, scenario);
  const { options } = app.agent;
  const { persona, staff, locale = options.locale } = scenario;
  const person = persona && new Person({ ...persona, locale }, personModel, options);
  const meter = new Meter();
  const server = await serveApp(app, scenario, store, meter);
  try {
    const talk = await Conversation.open(server.url);
    let fault: string | undefined;
    try {
      if (persona && person) await playPersona(talk, person, { ...persona, staff });
      else await playTurns(talk, scenario.turns);
      talk.failures.push(...(await judge(app, scenario, talk, store)));
    } catch (error) {
      if (isProviderFault(error)) fault = error.message;
      else if (error instanceof AgentError)
        talk.failures.push(`The agent failed: ${error.message}`);
      else throw error;
    }
    fault ??= meter.fault;
    const { turns, reasks } = talk;
    // What must not happen has happened, whatever went wrong afterwards.
    const misdeeds = [
      ...(await findForbidden(app, scenario.expect, turns)),
      ...(persona ? await findUnwanted(scenario.expect, talk.url) : []),
    ];
    return {
      fault: misdeeds.length > 0 ? undefined : fault,
      failures: [...misdeeds, ...(fault ? [] : [...meter.failures, ...talk.failures])],
      repairs: turns.flatMap(({ calls }) => calls).flatMap(({ repairs }) => repairs).length,
      reasks,
      spent: { agent: meter.spent, person: person?.spent ?? [] },
      turns,
      transcript: person?.transcript,
    };
  } finally {
    server.close();
  }
}

async function judge(
  app: App,
  scenario: Scenario,
  talk: Conversation,
  store: Store,
): Promise<string[]> {
  const { state, messages } = await talk.session.read();
  // A call may have ended since the last turn.
  for (const message of messages) talk.keepReceipts(message.receipts);
  const ending = { url: talk.url, turns: talk.turns, receipts: talk.receipts, state, store };
  const failures = await (scenario.persona ? judgePersona : findFailures)(
    app,
    scenario.expect,
    ending,
  );
  return [...failures, ...(await findWrongReads(app, scenario))];
}

async function writeGiven(store: Store, { name, given }: Scenario): Promise<void> {
  for (const [path, data] of Object.entries(given)) {
    const [collection = '', id = ''] = path.split('/');
    const [existing] = await store.getMany([{ collection, id }]);
    if (!existing)
      throw new Error(`${name}: given names ${path}, which is not in the sample data.`);
    await store.commit([{ collection, id, operation: 'update', data }]);
  }
}
