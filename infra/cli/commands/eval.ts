import { writeFile } from 'node:fs/promises';
import * as z from 'zod';
import { plainText } from '../../chat/plain-text.js';
import { evaluate } from '../../eval/evaluate.js';
import { formatReport } from '../../eval/report.js';
import { defineCommand } from '../command.js';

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
  },
  async run({ paths, repeat, threshold, json }) {
    const report = await evaluate({ root: process.cwd(), paths, repeat });
    console.log(plainText(formatReport(report)));
    if (json) await writeFile(json, `${JSON.stringify(report, null, 2)}\n`);
    if (report.passAll < threshold)
      throw new Error(`pass^${repeat} is below the threshold of ${threshold}.`);
  },
});
