import { countVerdicts, type Report, type ScenarioReport } from './report.js';

type Column = [title: string, write: (scenario: ScenarioReport) => string];

export function formatReport(report: Report): string {
  const { model, personModel, note, repeat, scenarios } = report;
  const problems = scenarios.flatMap(({ name, runs }) => {
    const lines = runs.flatMap(({ fault, failures }) => (fault ? `Fault: ${fault}` : failures));
    return [...new Set(lines)].map((line) => `${name}: ${line}`);
  });
  const passed = countVerdicts(scenarios, 'passed');
  const scored = passed + countVerdicts(scenarios, 'failed');
  const undecided = countVerdicts(scenarios, 'undecided');
  const skipped = countVerdicts(scenarios, 'skipped');
  const totals = [
    scored > 0 &&
      `pass^${repeat}: ${Math.floor((100 * passed) / scored)}% of ${scored} scenarios, on ${model}`,
    personModel && `The people were played by ${personModel}.`,
    undecided > 0 && `Undecided, for want of finished runs: ${undecided}.`,
    skipped > 0 && `Skipped: ${skipped}. Only a model can play a persona, so set GEMINI_API_KEY.`,
    !note && describeBill(report),
  ];
  return [
    formatTable(listRows(report)),
    problems.join('\n'),
    totals.filter(Boolean).join('\n'),
    note,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function listRows({ scenarios, note, personModel }: Report): string[][] {
  const measures: Column[] = [
    ['Repairs', ({ repairs }) => formatMean(repairs)],
    ['Re-asks', ({ reasks }) => formatMean(reasks)],
    ['Steps', ({ steps }) => formatMean(steps)],
    ['Tokens', ({ tokens }) => formatMean(tokens)],
  ];
  if (!note) measures.push(['Cost', ({ cost }) => formatCost(cost)]);
  if (personModel) {
    measures.push(
      ["Person's tokens", ({ personTokens }) => formatMean(personTokens)],
      ["Person's cost", ({ personCost }) => formatCost(personCost)],
    );
  }
  const rows = scenarios.map((scenario) => {
    const { name, verdict, passed, failed, faults, runs } = scenario;
    if (runs.length === 0) return [name, verdict === 'skipped' ? 'skipped' : 'not run'];
    const cells = passed + failed > 0 ? measures.map(([, write]) => write(scenario)) : [];
    return [name, `${passed}/${passed + failed}`, String(faults), ...cells];
  });
  return [['Scenario', 'Passed', 'Faults', ...measures.map(([title]) => title)], ...rows];
}

function describeBill({ total, personModel }: Report): string {
  const { tokens, cost, personTokens, personCost } = total;
  const people = personModel ? `, and the people ${personTokens} (${formatCost(personCost)})` : '';
  const advice = [cost, personCost].includes(null) ? ' Give the missing price with --prices.' : '';
  return `In all, the agent used ${tokens} tokens (${formatCost(cost)})${people}.${advice}`;
}

/** The first column is flush left, and the others flush right. */
export function formatTable(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, at) =>
    Math.max(...rows.map((row) => row[at]?.length ?? 0)),
  );
  const pad = (cell: string, at: number): string =>
    cell[at === 0 ? 'padEnd' : 'padStart'](widths[at] ?? 0);
  return rows.map((row) => row.map(pad).join('  ')).join('\n');
}

export function formatMean(mean: number): string {
  return String(Number(mean.toFixed(1)));
}

export function formatCost(cost: number | null): string {
  return cost === null ? 'no price' : `$${cost.toFixed(4)}`;
}
