import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';
import { plainText } from '../../chat/plain-text.js';
import { compareReports, readEarlierReport } from '../../eval/compare-reports.js';
import { evaluate } from '../../eval/evaluate.js';
import { formatReport } from '../../eval/format-report.js';
import { pricesOption } from '../../eval/prices.js';
import { findShortfall } from '../../eval/report.js';
import { defineCommand } from '../command.js';
import { watchForStop } from '../process-signals.js';

export default defineCommand({
  options: {
    paths: {
      value: 'PATH…',
      positional: 'rest',
      help: 'Scenario files or folders. Default: evals',
      check: z.array(z.string()).default(['evals']),
    },
    repeat: {
      value: 'K',
      help: 'Runs of each scenario.',
      default: '1',
      check: z
        .string()
        .regex(/^[1-9]\d{0,2}$/, 'must be a number from 1 to 999')
        .transform(Number),
    },
    concurrency: {
      value: 'N',
      help: 'Runs that go on at once.',
      default: '1',
      check: z
        .string()
        .regex(/^([1-9]\d?|100)$/, 'must be a number from 1 to 100')
        .transform(Number),
    },
    threshold: {
      value: 'SHARE',
      help: 'Fail when pass^k is below this.',
      default: '1',
      check: z
        .string()
        .regex(/^(0|0?\.\d+|1(\.0+)?)$/, 'must be from 0 to 1')
        .transform(Number),
    },
    json: {
      value: 'FILE',
      help: 'Also write the report here, with every turn.',
      check: z.string().optional(),
    },
    compare: {
      value: 'FILE',
      help: 'Show what has changed since this report.',
      check: z.string().optional(),
    },
    'person-model': {
      value: 'MODEL',
      help: "The model that plays personas. Default: the agent's",
      check: z
        .string()
        .trim()
        .regex(/^[\x21-\x7e]+$/, "must be a model's id")
        .optional(),
    },
    prices: {
      value: 'MODEL=IN/OUT/CACHED,…',
      help: 'US dollars for a million tokens.',
      check: pricesOption.optional(),
    },
  },
  async run({ threshold, json, compare, 'person-model': personModel, ...options }) {
    // Before any tokens are spent, and before `json` can replace the earlier report.
    const earlier = compare === undefined ? undefined : readEarlierReport(compare);
    if (json) await mkdir(dirname(json), { recursive: true });
    try {
      const report = await evaluate({ ...options, root: process.cwd(), personModel, watchForStop });
      console.log(plainText(formatReport(report)));
      if (earlier) console.log(plainText(`\n${compareReports(earlier, report)}`));
      const isEmpty = report.stopped && report.scenarios.every(({ runs }) => runs.length === 0);
      if (json && !isEmpty) await writeFile(json, `${JSON.stringify(report, null, 2)}\n`);
      const shortfall = findShortfall(report, threshold);
      if (shortfall) throw new Error(shortfall);
    } finally {
      // A run that was cut off, or a tool's open connection, would keep the process alive.
      process.stdout.write('', () => setTimeout(() => process.exit(), 100).unref());
    }
  },
});
