import { join, resolve } from 'node:path';
import * as z from 'zod';
import { isId } from '../../../shared/agent/storage/ids.js';
import { UsageError } from '../../common/usage-error.js';
import { draftScenario } from '../../sessions/draft-scenario.js';
import { formatTimeline } from '../../sessions/format-timeline.js';
import { openDeployedSource } from '../../sessions/open-deployed-source.js';
import { openLocalSource } from '../../sessions/open-local-source.js';
import { readSession } from '../../sessions/read-session.js';
import { writeScenario } from '../../sessions/write-scenario.js';
import { defineCommand } from '../command.js';
import { targetOptions } from '../target-options.js';

const ID_RULE = 'must be the 32 hexadecimal digits in the "session" field of a log line';

export default defineCommand({
  options: {
    action: {
      value: 'ACTION',
      positional: true,
      help: 'show prints the timeline, and export writes a scenario.',
      check: z.enum(['show', 'export'], 'must be show or export'),
    },
    id: {
      value: 'ID',
      positional: true,
      help: 'The session, as a log line or the API names it.',
      check: z.string(ID_RULE).trim().toLowerCase().refine(isId, ID_RULE),
    },
    ...targetOptions,
    local: { help: "Read the local stack's data.", check: z.boolean().optional() },
    data: {
      value: 'DIR',
      help: "With --local: the stack's folder. Default: .surehand",
      check: z.string().optional(),
    },
    store: {
      value: 'KIND',
      help: 'With --local: firestore or embedded. Default: the one that has data',
      check: z.enum(['firestore', 'embedded'], 'must be firestore or embedded').optional(),
    },
    out: {
      value: 'FILE',
      help: 'With export: the file to write. Default: evals/session-ID.yaml',
      check: z.string().optional(),
    },
    force: { help: 'With export: replace the file.', check: z.boolean().optional() },
  },
  async run(values) {
    const { action, id, local, data = '.surehand', store, force } = values;
    function refuse(flags: (keyof typeof values)[], reason: string): void {
      const given = flags.find((flag) => values[flag] !== undefined);
      if (given) throw new UsageError(`--${given} ${reason}.`);
    }
    if (local) refuse(['project', 'region', 'env'], 'does not go with --local');
    else refuse(['data', 'store'], 'needs --local');
    if (action === 'show') refuse(['out', 'force'], 'goes only with export');

    const root = process.cwd();
    const source = local
      ? await openLocalSource({ root, data: resolve(data), store })
      : await openDeployedSource(root, values);
    const record = await readSession(source, id).finally(() => source.close());
    if (action === 'show') return console.log(formatTimeline(record));

    const file = values.out ?? join('evals', `session-${id}.yaml`);
    await writeScenario(file, draftScenario(record), { force });
    console.log(`Wrote ${file}. It holds personal data, and its first lines say what to fill in.`);
  },
});
