import { relative } from 'node:path';
import { buildProject } from '../../build/build-project.js';
import { loadEnvironment } from '../../dev/load-environment.js';
import { defineCommand, formatRows } from '../command.js';

export default defineCommand({
  options: {},
  async run() {
    const root = process.cwd();
    console.log('Building…');
    const { bundles } = await buildProject(root, loadEnvironment(root, process.env));
    const rows = [...bundles.values()].map(({ directory, files }): [string, string] => [
      relative(root, directory),
      `${Math.ceil(Buffer.byteLength(files['index.js'] ?? '') / 1000)} kB`,
    ]);
    console.log(formatRows(rows));
  },
});
