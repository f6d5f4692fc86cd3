import assert from 'node:assert';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buildProject } from '../../infra/build/build-project.js';
import { startFirestoreEmulator } from '../../infra/dev/store/firestore-emulator.js';
import { repository } from '../../test/support/stack.js';
import { interleave, writeEnvironment } from '../contenders.js';
import { readCpuMs } from '../cores.js';
import { MESSAGES, REPLY, startModel } from '../model.js';
import { post, startFunction } from '../start-function.js';
import { printTable, ratio, spread } from '../statistics.js';

const STAFF = { 'x-user-roles': 'staff' };
const LOOKUP = {
  args: { AccountSid: `AC${'a'.repeat(32)}` },
  context: { userId: 'demo', roles: ['staff'] },
};

/** An agent of one small tool, and of the imported toolset if its folder is given. Gives each function's folder. */
async function build(root: string, imported?: string): Promise<Record<string, string>> {
  const functions = join(root, 'functions');
  const tool = join(repository, 'bench/surehand/functions/get-weather.ts');
  cpSync(tool, join(functions, 'get-weather.ts'));
  if (imported) cpSync(imported, join(functions, 'twilio'), { recursive: true });
  writeFileSync(
    join(functions, 'agent.ts'),
    `import { defineAgent } from 'surehand/agent';
    import getWeather from './get-weather.js';
    ${imported ? "import twilio from './twilio/toolset.js';" : ''}
    export default defineAgent({ tools: [getWeather, ${imported ? 'twilio' : ''}] });`,
  );
  const { bundles } = await buildProject(root, process.env);
  // As Cloud Build does.
  for (const { directory } of bundles.values())
    execFileSync('npm', ['run', 'gcp-build'], { cwd: directory, stdio: 'ignore' });
  return Object.fromEntries([...bundles].map(([name, { directory }]) => [name, directory]));
}

function writeEmpty(folder: string): string {
  mkdirSync(folder);
  cpSync(join(repository, 'bench/peers/empty.js'), join(folder, 'index.js'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module", "main": "index.js" }');
  return folder;
}

/** From the start of a process to the end of its first answer. */
async function time(folder: string, env: NodeJS.ProcessEnv, ask: (url: string) => Promise<void>) {
  const started = performance.now();
  const running = await startFunction(folder, env);
  try {
    await ask(running.url);
    return { clock: performance.now() - started, cpu: readCpuMs(running.pid) };
  } finally {
    await running.stop();
  }
}

/** Each of `folders` against the first. */
async function compare(
  title: string,
  folders: Record<string, string>,
  rounds: number,
  sample: (folder: string) => ReturnType<typeof time>,
): Promise<void> {
  const samples = await interleave(Object.values(folders), { rounds, warmUp: 2 }, sample);
  const rows = Object.keys(folders).map((label, place) => [
    label,
    ...(['cpu', 'clock'] as const).flatMap((key) => {
      const [own, first] = [place, 0].map((index) => samples[index]!.map((taken) => taken[key]));
      return [spread(own!), place === 0 ? '' : ratio(own!, first!)];
    }),
  ]);
  printTable(`${title} (${rounds} rounds)`, [
    ['', 'CPU ms', 'ratio', 'clock ms', 'ratio'],
    ...rows,
  ]);
}

export async function measureStarts(root: string, jar: string, rounds: number): Promise<void> {
  const without = await build(join(root, 'without'));
  const built = await build(join(root, 'with'), join(root, 'functions', 'twilio'));
  const empty = writeEmpty(join(root, 'empty'));
  const stops: (() => unknown)[] = [];
  try {
    const service = createServer((_, response) => response.end('{"balance":"5"}'));
    await once(service.listen(0, '127.0.0.1'), 'listening');
    stops.push(() => service.close().closeAllConnections());
    const model = await startModel();
    stops.push(model.close);
    const env: NodeJS.ProcessEnv = {
      NODE_ENV: 'production',
      TWILIO_URL: `http://127.0.0.1:${(service.address() as AddressInfo).port}`,
      TWILIO_TOKEN: 'user:password',
    };
    const start = async (folder: string): Promise<string> => {
      const running = await startFunction(folder, env);
      stops.push(running.stop);
      return running.url;
    };

    await compare(
      'Process start to first answer, which for the toolset calls a loopback service',
      { 'An empty function': empty, "Twilio's toolset": built.twilio! },
      rounds,
      (folder) =>
        time(folder, env, async (url) => {
          const answer = await post(`${url}/tools/FetchBalance`, LOOKUP);
          if (folder !== empty) assert.match(JSON.stringify(answer), /"balance":"5"/);
        }),
    );

    const emulator = await startFirestoreEmulator({ jar, projectId: 'demo-bench' });
    stops.push(emulator.stop);
    Object.assign(env, writeEnvironment(model.url, emulator.host), {
      SUREHAND_URL_GET_WEATHER: await start(built.getWeather!),
      SUREHAND_URL_TWILIO: await start(built.twilio!),
    });
    const opener = await start(without.agent!);
    let users = 0;
    await compare(
      "The agent's start to its first stored turn, for staff, with one call to a warm tool",
      { 'Without the toolset': without.agent!, 'With it': built.agent! },
      rounds,
      async (folder) => {
        const [userId, before] = [`user-${users++}`, model.toolResults];
        const { sessionId } = await post(`${opener}/sessions`, {}, userId, STAFF);
        return time(folder, env, async (url) => {
          const address = `${url}/sessions/${sessionId}/messages`;
          const { reply } = await post(address, { text: MESSAGES.read }, userId, STAFF);
          assert.deepEqual([reply, model.toolResults], [REPLY, before + 1]);
        });
      },
    );
  } finally {
    await Promise.all(stops.map((stop) => stop()));
  }
}
