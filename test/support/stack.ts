import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const repository = fileURLToPath(new URL('../..', import.meta.url));

/** Node's arguments for the CLI, in any folder. The compiled one starts sooner, but may be stale. */
export const cliArguments = process.env.TEST_COMPILED_CLI
  ? [join(repository, 'lib/infra/cli/main.js')]
  : [
      '--import',
      pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href,
      '--conditions=surehand-source',
      join(repository, 'infra/cli/main.ts'),
    ];

// Empty, not absent, so that a developer's own .env cannot send a test to a live service.
const offline = {
  GEMINI_API_KEY: '',
  GOOGLE_API_KEY: '',
  GOOGLE_GENAI_USE_ENTERPRISE: '',
  GOOGLE_GENAI_USE_VERTEXAI: '',
  FIRESTORE_EMULATOR_HOST: '',
  STRIPE_SECRET_KEY: '',
};

interface CliOptions {
  project?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
}

export function spawnCommand(
  command: string,
  args: string[],
  { project = repository, env, input }: CliOptions,
) {
  const child = spawn(command, args, { cwd: project, env: { ...process.env, ...offline, ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  }
  child.stdin.end(input);
  const closed = once(child, 'close').then(([code]) => code as number | null);
  return { child, closed, output: () => output };
}

/** Runs a command of the real CLI to its end. */
export async function runCli(args: string[], options: CliOptions = {}) {
  const { closed, output } = spawnCommand(process.execPath, [...cliArguments, ...args], options);
  return { code: await closed, output: output() };
}

export function waitUntilReady({ child, closed, output }: ReturnType<typeof spawnCommand>) {
  return new Promise<string>((resolve, reject) => {
    child.stdout.on('data', () => {
      const url = /ready at (\S+)\n/.exec(output())?.[1];
      if (url) resolve(url);
    });
    void closed.then((code) => reject(new Error(`The stack exited with ${code}:\n${output()}`)));
  });
}

const temporaryFolders: string[] = [];
process.once('exit', () => {
  for (const folder of temporaryFolders) rmSync(folder, { recursive: true, force: true });
});

/**
 * Starts `surehand dev` on a free port, by default on the reference app. `data` outlives `stop()`,
 * so a second stack can be started on it.
 */
export async function startStack(
  options: CliOptions & { store: 'firestore' | 'embedded'; data?: string; port?: string },
) {
  const data = options.data ?? mkdtempSync(join(tmpdir(), 'surehand-data-'));
  if (!options.data) temporaryFolders.push(data);
  const args = ['dev', '--port', options.port ?? '0', '--store', options.store, '--data', data];
  const cli = spawnCommand(process.execPath, [...cliArguments, ...args], options);
  return {
    url: await waitUntilReady(cli),
    data,
    pid: cli.child.pid!,
    output: cli.output,
    /** Resolves to the exit code. */
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      cli.child.kill(signal);
      return cli.closed;
    },
  };
}

export type Stack = Awaited<ReturnType<typeof startStack>>;
