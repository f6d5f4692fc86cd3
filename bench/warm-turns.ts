import assert from 'node:assert';
import { fileURLToPath } from 'node:url';
import {
  interleave,
  openSession,
  PEERS,
  SUREHAND,
  TOOLS,
  toToolUrls,
  type Contenders,
} from './contenders.js';
import { listChildren, listCores, pin, readCpuSeconds } from './cores.js';
import { MESSAGES } from './model.js';
import type { RunningFunction } from './start-function.js';
import { median, printTable, ratio, spread } from './statistics.js';

const AGENTS = {
  Surehand: SUREHAND,
  'AI SDK': PEERS['AI SDK'],
  'Over gRPC': PEERS['AI SDK, over gRPC'],
};
const KINDS = { 'no tool': MESSAGES.noTool, 'a read-only tool': MESSAGES.read };
// Each session has a user of its own, and is short enough that Surehand's window holds all of it.
const SESSIONS = 16;
const TURNS_EACH = 15;
const TURNS = SESSIONS * TURNS_EACH;
const PROFILES = fileURLToPath(new URL('dist', import.meta.url));

type Sample = { seconds: number; agentCpu: number; toolCpu: number };

interface WarmOptions {
  rounds: number;
  emulatorPid: number;
  profiles: boolean;
}

/** The agents get one core. The tools, the emulator, the model and this driver get the others. */
export async function measureWarmTurns(
  { model, start }: Contenders,
  { rounds, emulatorPid, profiles }: WarmOptions,
): Promise<void> {
  const cores = listCores();
  if (cores.length < 2) throw new Error('Measuring warm turns needs two cores.');
  const others = [process.pid, ...listChildren(emulatorPid)];
  const tools: RunningFunction[] = [];
  const agents = new Map<string, RunningFunction>();
  const readToolCpu = () => tools.reduce((sum, { pid }) => sum + readCpuSeconds(pid), 0);

  async function sample(name: string, text: string): Promise<Sample> {
    const { url, pid } = agents.get(name)!;
    const sessions = await Promise.all(
      Array.from({ length: SESSIONS }, () => openSession(name, url)),
    );
    const before = { results: model.toolResults, agent: readCpuSeconds(pid), tool: readToolCpu() };
    const started = performance.now();
    await Promise.all(
      sessions.map(async (takeTurn) => {
        for (let turn = 0; turn < TURNS_EACH; turn++) await takeTurn(url, text);
      }),
    );
    const calls = text === MESSAGES.noTool ? 0 : TURNS;
    assert.equal(model.toolResults - before.results, calls, `${name} miscounted its tool's runs.`);
    return {
      seconds: (performance.now() - started) / 1000,
      agentCpu: readCpuSeconds(pid) - before.agent,
      toolCpu: name === SUREHAND ? readToolCpu() - before.tool : 0,
    };
  }

  try {
    pin(others, cores.slice(0, -1));
    for (const name of TOOLS) tools.push(await start(name));
    for (const name of Object.values(AGENTS)) {
      const nodeFlags = profiles
        ? ['--cpu-prof', `--cpu-prof-dir=${PROFILES}`, `--cpu-prof-name=${name}.cpuprofile`]
        : [];
      agents.set(name, await start(name, toToolUrls(tools), { nodeFlags, core: cores.at(-1) }));
    }
    const names = [...agents.keys()];
    // A turn with a tool runs all the code of one without, so it warms the compilers for both.
    await interleave(names, { rounds: 0, warmUp: 3 }, (name) => sample(name, MESSAGES.read));
    for (const [kind, text] of Object.entries(KINDS)) {
      const samples = await interleave(names, { rounds, warmUp: 0 }, (name) => sample(name, text));
      printWarmTurns(`Warm turns on one core, with ${kind} and an instant model`, samples);
    }
    console.log(
      "  Surehand's tools are other processes, off the agent's core. The AI SDK's run inside its agent.\n" +
        '  Where the core is not busy, the emulator, the model and the driver set the turns per second.',
    );
    if (!profiles) return;
    await Promise.all([...agents.values()].map((agent) => agent.exit()));
    console.log(`  The profiles are in ${PROFILES}. Taking them slowed both agents.`);
  } finally {
    await Promise.all([...tools, ...agents.values()].map((running) => running.stop()));
    pin(others, cores);
  }
}

function printWarmTurns(title: string, samples: Sample[][]): void {
  const rates: Record<string, (sample: Sample) => number> = {
    'Turns per second': ({ seconds }) => TURNS / seconds,
    "Turns per second of the agent's CPU": ({ agentCpu }) => TURNS / agentCpu,
    "The same, with the tools' CPU added": ({ agentCpu, toolCpu }) => TURNS / (agentCpu + toolCpu),
  };
  const costs: typeof rates = {
    "The agent's CPU, ms a turn": ({ agentCpu }) => (1000 * agentCpu) / TURNS,
    "The tools' CPU, ms a turn": ({ toolCpu }) => (1000 * toolCpu) / TURNS,
    "The agent's core was busy, %": ({ agentCpu, seconds }) => (100 * agentCpu) / seconds,
  };
  const size = `${samples[0]!.length} rounds of ${SESSIONS} sessions at once, ${TURNS_EACH} turns each`;
  printTable(`${title} (${size})`, [
    ['', ...Object.keys(AGENTS), 'Surehand ÷ AI SDK', '÷ over gRPC'],
    ...Object.entries(rates).map(([label, read]) => {
      const [ours = [], ...peers] = samples.map((taken) => taken.map(read));
      return [
        label,
        ...[ours, ...peers].map((values) => spread(values)),
        ...peers.map((theirs) => ratio(ours, theirs)),
      ];
    }),
    ...Object.entries(costs).map(([label, read]) => [
      label,
      ...samples.map((taken) => median(taken.map(read)).toFixed(1)),
      '',
      '',
    ]),
  ]);
}
