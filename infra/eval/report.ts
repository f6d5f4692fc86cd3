import type { Run } from './play-scenario.js';

const MEASURES = ['repairs', 'reasks', 'steps', 'tokens'] as const;
const STAND_IN_NOTE =
  'The stand-in is keyword matching and no language model: this run checks the plumbing only.';

type Means = Record<(typeof MEASURES)[number], number>;

export interface Report {
  model: string;
  note?: string;
  repeat: number;
  /** pass^k: the share of scenarios whose every run passed. */
  passAll: number;
  /** The measures are means over a scenario's runs. */
  scenarios: ({ name: string; passed: number; runs: Run[] } & Means)[];
}

export function summarize(
  results: { name: string; runs: Run[] }[],
  model: { description: string; isStandIn: boolean },
): Report {
  const scenarios = results.map(({ name, runs }) => {
    const means = MEASURES.map((measure) => [
      measure,
      runs.reduce((sum, run) => sum + run[measure], 0) / runs.length,
    ]);
    return {
      name,
      passed: runs.filter(({ failures }) => failures.length === 0).length,
      ...(Object.fromEntries(means) as Means),
      runs,
    };
  });
  return {
    model: model.description,
    note: model.isStandIn ? STAND_IN_NOTE : undefined,
    repeat: results[0]?.runs.length ?? 0,
    passAll:
      scenarios.filter(({ passed, runs }) => passed === runs.length).length / scenarios.length,
    scenarios,
  };
}

export function formatReport({ model, note, repeat, passAll, scenarios }: Report): string {
  const rows = [
    ['Scenario', 'Passed', 'Repairs', 'Re-asks', 'Steps', 'Tokens'],
    ...scenarios.map((one) => [
      one.name,
      `${one.passed}/${repeat}`,
      ...MEASURES.map((measure) => String(Number(one[measure].toFixed(1)))),
    ]),
  ];
  const width = Math.max(...rows.map(([name = '']) => name.length));
  const table = rows.map(
    ([name = '', ...cells]) => name.padEnd(width) + cells.map((cell) => cell.padStart(9)).join(''),
  );
  const failures = scenarios.flatMap(({ name, runs }) =>
    [...new Set(runs.flatMap((run) => run.failures))].map((failure) => `${name}: ${failure}`),
  );
  const total = `pass^${repeat}: ${Math.floor(passAll * 100)}% of ${scenarios.length} scenarios, on ${model}`;
  return [table.join('\n'), failures.join('\n'), total, note].filter(Boolean).join('\n\n');
}
