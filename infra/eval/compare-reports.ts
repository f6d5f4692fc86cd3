import { existsSync } from 'node:fs';
import * as z from 'zod';
import { readJsonFile } from '../common/read-json.js';
import { formatCost, formatMean, formatTable } from './format-report.js';
import type { Report } from './report.js';

const scenarioSchema = z.object({
  name: z.string(),
  tokens: z.number(),
  cost: z.number().nullable().default(null),
  runs: z.array(z.object({ fault: z.string().optional(), failures: z.array(z.string()) })),
});
const reportSchema = z.object({ model: z.string(), scenarios: z.array(scenarioSchema) });

export type EarlierReport = z.output<typeof reportSchema>;
type Score = z.output<typeof scenarioSchema> & { passed: number; scored: number };

export function readEarlierReport(file: string): EarlierReport {
  if (!existsSync(file)) throw new Error(`There is no ${file} to compare with.`);
  const parsed = reportSchema.safeParse(readJsonFile(file));
  if (!parsed.success) throw new Error(`${file} is not a report of surehand eval --json.`);
  return parsed.data;
}

/** Only scenarios that both have scored are compared, so that an outage looks like no change. */
export function compareReports(earlier: EarlierReport, report: Report): string {
  const [before, now] = [listScores(earlier), listScores(report)];
  const rows = [...now].flatMap(([name, score]) => {
    const old = before.get(name);
    if (!old) return [];
    const both = (write: (one: Score) => string): string => `${write(old)} → ${write(score)}`;
    const change = Math.sign(score.passed * old.scored - old.passed * score.scored);
    const row = [
      name,
      ['worse', 'same', 'better'][change + 1] ?? '',
      both(({ passed, scored }) => `${passed}/${scored}`),
      both(({ tokens }) => formatMean(tokens)),
      both(({ cost }) => formatCost(cost)),
    ];
    return [row];
  });
  const count = (change: string): string =>
    `${rows.filter((row) => row[1] === change).length} ${change}`;
  function listOnly(when: string, here: Map<string, Score>, there: Map<string, Score>): string[] {
    const names = [...here.keys()].filter((name) => !there.has(name));
    return names.length > 0 ? [`Scored only ${when}: ${names.join(', ')}.`] : [];
  }
  return [
    `Against the earlier report, on ${earlier.model}: ${['worse', 'better', 'same'].map(count).join(', ')}.`,
    ...(rows.length > 0
      ? [formatTable([['Scenario', 'Change', 'Passed', 'Tokens', 'Cost'], ...rows])]
      : []),
    ...listOnly('now', now, before),
    ...listOnly('before', before, now),
  ].join('\n');
}

function listScores({ scenarios }: EarlierReport): Map<string, Score> {
  const scores = scenarios.map((scenario): Score => {
    const scored = scenario.runs.filter(({ fault }) => !fault);
    const passed = scored.filter(({ failures }) => failures.length === 0).length;
    return { ...scenario, passed, scored: scored.length };
  });
  return new Map(scores.filter(({ scored }) => scored > 0).map((score) => [score.name, score]));
}
