import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { repository } from '../../test/support/stack.js';
import { interleave } from '../contenders.js';
import { readCpuSeconds } from '../cores.js';
import { printTable, spread } from '../statistics.js';

const CLI = [...process.execArgv, join(repository, 'infra/cli/main.ts')];
const ROUNDS = 3;

/** Runs the whole command on each document, which leaves it in `functions/` under its name's first word. */
export async function measureImports(root: string, documents: string[]): Promise<void> {
  const files = documents.map((path) => {
    const [file, bytes] = [basename(path, '.gz'), readFileSync(path)];
    writeFileSync(join(root, file), path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
    return file;
  });
  const samples = await interleave(files, { rounds: ROUNDS, warmUp: 0 }, async (file) => {
    const args = ['import', 'openapi', file, '--name', file.split(/\W/)[0]!];
    const [started, used] = [performance.now(), readCpuSeconds(process.pid, 'children')];
    const output = execFileSync(process.execPath, [...CLI, ...args], { cwd: root });
    return {
      count: /\d+ of \d+/.exec(output.toString())![0],
      cpu: readCpuSeconds(process.pid, 'children') - used,
      clock: (performance.now() - started) / 1000,
    };
  });
  const rows = samples.map((taken, place) => [
    files[place]!,
    taken[0]!.count,
    ...(['cpu', 'clock'] as const).map((key) =>
      spread(
        taken.map((sample) => sample[key]),
        1,
      ),
    ),
  ]);
  printTable(`The command, from source (${ROUNDS} rounds)`, [
    ['', 'operations', 'CPU s', 'clock s'],
    ...rows,
  ]);
}
