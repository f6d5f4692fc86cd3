import { nameOutcome, type Played } from './play-all.js';
import type { Run } from './play-scenario.js';
import { countTokens, findCost, sum, type Prices } from './prices.js';
import type { Scenario } from './scenario.js';

const STAND_IN_NOTE =
  'The stand-in is keyword matching and no language model: this run checks the plumbing only.';

/** The person's are apart from the agent's. A cost is in US dollars, and `null` without a price. */
export interface Measures {
  repairs: number;
  reasks: number;
  steps: number;
  tokens: number;
  cost: number | null;
  personTokens: number;
  personCost: number | null;
}

/** Its measures are means over the runs that passed or failed. */
export interface ScenarioReport extends Measures {
  name: string;
  /** One that is `undecided` has no failed run, and fewer passed ones than were asked for. */
  verdict: 'passed' | 'failed' | 'undecided' | 'skipped';
  passed: number;
  failed: number;
  faults: number;
  runs: (Run & Measures)[];
}

export interface Report {
  model: string;
  personModel?: string;
  note?: string;
  /** Why it ended before every run had. */
  stopped?: string;
  repeat: number;
  /** pass^k: the share of scenarios that passed, of those that passed or failed. */
  passAll: number | null;
  /** Of every run, faults included. */
  total: Measures;
  scenarios: ScenarioReport[];
}

export function summarize(
  scenarios: Scenario[],
  { runs, stopped }: Played,
  options: {
    model: string;
    personModel: string;
    isStandIn: boolean;
    repeat: number;
    prices: Prices;
  },
): Report {
  const { model, personModel, isStandIn, repeat, prices } = options;
  const reports = scenarios.map((scenario): ScenarioReport => {
    const report = summarizeRuns(runs.get(scenario) ?? [], repeat, prices);
    return { name: scenario.name, ...report, ...(!runs.has(scenario) && { verdict: 'skipped' }) };
  });
  const [passed, failed] = [countVerdicts(reports, 'passed'), countVerdicts(reports, 'failed')];
  return {
    model,
    personModel: [...runs.keys()].some(({ persona }) => persona) ? personModel : undefined,
    note: isStandIn ? STAND_IN_NOTE : undefined,
    stopped,
    repeat,
    passAll: passed + failed > 0 ? passed / (passed + failed) : null,
    total: measure([...runs.values()].flat(), prices),
    scenarios: reports,
  };
}

export function countVerdicts(
  scenarios: ScenarioReport[],
  wanted: ScenarioReport['verdict'],
): number {
  return scenarios.filter(({ verdict }) => verdict === wanted).length;
}

/** Why the command fails, if it does. Only scenarios that passed count towards the threshold. */
export function findShortfall(report: Report, threshold: number): string | undefined {
  const { stopped, passAll, repeat, scenarios } = report;
  const played = scenarios.length - countVerdicts(scenarios, 'skipped');
  if (stopped) return `The eval stopped early. ${stopped}`;
  if (passAll === null) return 'No scenario was scored.';
  if (passAll < threshold) return `pass^${repeat} is below the threshold of ${threshold}.`;
  if (countVerdicts(scenarios, 'passed') / played < threshold)
    return `The provider's faults left too many scenarios undecided for the threshold of ${threshold}.`;
  return undefined;
}

function summarizeRuns(runs: Run[], repeat: number, prices: Prices): Omit<ScenarioReport, 'name'> {
  const count = (outcome: string): number =>
    runs.filter((run) => nameOutcome(run) === outcome).length;
  const [passed, failed] = [count('passed'), count('failed')];
  const withoutFailure = passed === repeat ? 'passed' : 'undecided';
  return {
    verdict: failed > 0 ? 'failed' : withoutFailure,
    passed,
    failed,
    faults: count('fault'),
    ...measure(
      runs.filter(({ fault }) => !fault),
      prices,
      passed + failed || 1,
    ),
    runs: runs.map((run) => ({ ...measure([run], prices), ...run })),
  };
}

function measure(runs: Run[], prices: Prices, divisor = 1): Measures {
  const agent = runs.flatMap(({ spent }) => spent.agent);
  const person = runs.flatMap(({ spent }) => spent.person);
  const [cost, personCost] = [findCost(agent, prices), findCost(person, prices)];
  return {
    repairs: sum(runs.map(({ repairs }) => repairs)) / divisor,
    reasks: sum(runs.map(({ reasks }) => reasks)) / divisor,
    steps: sum(agent.map(({ usage }) => usage.steps)) / divisor,
    tokens: countTokens(agent) / divisor,
    cost: cost && cost / divisor,
    personTokens: countTokens(person) / divisor,
    personCost: personCost && personCost / divisor,
  };
}
