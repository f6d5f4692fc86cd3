import { spawn } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Plugin } from 'esbuild';
import { readText } from '../../common/read-text.js';
import { libraryFile, sharedDirectory } from '../../project/library.js';
import { findAgentFile, listResidents, type Project } from '../../project/project.js';
import { bundleLinked, specifier, writeBundle, type Bundle } from '../bundle/bundle.js';
import { WITH_EMPTY_STORE } from '../checks/empty-store.js';
import { linkPackages } from '../packages/link-packages.js';
import { checkHomes } from './check-homes.js';
import type { Findings, ProbeReport } from './probe.js';

const LOAD_SECONDS = 60;
/** Node's exit code when nothing is left that could settle a top-level `await`. */
const UNSETTLED = 13;
const probeFile = libraryFile('infra/build/inspection/probe');

/** The project was bundled, but threw or exited as it was imported. */
export class LoadError extends Error {
  /** That of the project's own exception, with places in the bundle. */
  readonly projectStack?: string;

  constructor(reason: string, projectStack?: string) {
    super(`The project does not load: ${reason}`);
    this.projectStack = projectStack;
  }
}

/** Learns a project's functions by loading its agent in a child process, built in `scratch`. */
export async function inspectProject(options: {
  root: string;
  scratch: string;
  environment: NodeJS.ProcessEnv;
}): Promise<Project> {
  const root = realpathSync(options.root);
  const file = realpathSync(findAgentFile(root));
  const directory = join(options.scratch, 'probe');
  // Not with `import()`: the bundler would wrap each module, and those in a cycle await each other.
  const entry = `import { probe } from ${specifier(probeFile)};
    import * as exported from ${specifier(file)};
    probe(${specifier(file)}, exported);`;
  const plugins = [noteModulesPlugin];
  const probe = { root, entry, directory, plugins };
  await linkPackages(options.scratch);

  async function load(built: Bundle): Promise<Findings> {
    const code = dropWaitsForSelf(built.files['index.js'] ?? '');
    await writeBundle({ ...built, files: { ...built.files, 'index.js': code } });
    return runProbe(join(directory, 'index.js'), root, options.environment);
  }

  // Which packages cannot be bundled is in `cloud.packages`, which only a loaded project tells.
  const findings = await bundleLinked({ ...probe, packages: [] })
    .then(load)
    .catch(async (error: unknown) => {
      const unbundled = await bundleLinked({ ...probe, packages: 'all' });
      if (Object.keys(unbundled.links).length === 0) throw error;
      return load(unbundled);
    });
  const project: Project = { ...findings, root };
  checkHomes(root, file, listResidents(project));
  return project;
}

const noteModulesPlugin: Plugin = {
  name: 'surehand-note-modules',
  setup(build) {
    build.onLoad({ filter: /\.m?[jt]s$/ }, async ({ path }) => {
      const isLibrary = path === probeFile || path.startsWith(sharedDirectory + sep);
      if (isLibrary || path.includes(`${sep}node_modules${sep}`)) return undefined;
      const source = readText(path);
      if (!/(^|;)\s*export\b/m.test(source)) return undefined;
      const loader = path.endsWith('ts') ? 'ts' : 'js';
      // An unfinished file should be blamed for its own text, not for the lines added here.
      const parses = await build.esbuild.transform(source, { loader }).catch(() => undefined);
      if (!parses) return undefined;
      const contents = `${source}
        ;import * as __surehandExports from ${specifier(path)};
        import { noteModule as __surehandNote } from ${specifier(probeFile)};
        __surehandNote(${specifier(path)}, __surehandExports);`;
      return { contents, loader };
    });
  },
};

/** A noted module imports itself. If the project loads it with `import()`, it would await its own end. */
function dropWaitsForSelf(code: string): string {
  return code.replace(/^var (\S+) = __esm\(\{$[^]*?^\}\);$/gm, (wrapper, start: string) =>
    wrapper.replace(`await ${start}();`, ''),
  );
}

function runProbe(file: string, cwd: string, env: NodeJS.ProcessEnv): Promise<Findings> {
  return new Promise((resolve, reject) => {
    const child = spawn(process.execPath, [WITH_EMPTY_STORE, file], {
      cwd,
      env,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      timeout: LOAD_SECONDS * 1000,
    });
    let errors = '';
    child.stderr?.on('data', (chunk) => (errors += String(chunk)));
    child.once('error', reject);
    child.once('message', (report: ProbeReport) => {
      child.kill('SIGKILL');
      if ('error' in report) reject(new LoadError(report.error, report.stack));
      else resolve(report);
    });
    child.once('close', (code) => {
      if (code === UNSETTLED) return reject(new LoadError('a top-level await never ends.'));
      const ending = child.killed ? `took over ${LOAD_SECONDS} s` : `exited with code ${code}`;
      const cause = /^\w*Error\b.*/m.exec(errors)?.[0] ?? `importing it ${ending}.`;
      reject(new LoadError(cause));
    });
  });
}
