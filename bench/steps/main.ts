// What a step costs on built functions, as the slope between actions of several lengths.
import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { cpus, loadavg } from 'node:os';
import { fileURLToPath } from 'node:url';
import { buildProject } from '../../infra/build/build-project.js';
import {
  findFirestoreEmulator,
  startFirestoreEmulator,
} from '../../infra/dev/store/firestore-emulator.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { interleave, writeEnvironment } from '../contenders.js';
import { readCpuSeconds } from '../cores.js';
import { post, startFunction, type RunningFunction } from '../start-function.js';
import { median, printTable, ratio, slope, spread } from '../statistics.js';
import { countCommits } from './count-commits.js';

const LENGTHS = [1, 10, 25, 50];
/** The bytes of each result. With their names, 50 of the large ones come to 97 kB. */
const SHAPES = {
  'small results': { first: 20, others: 20 },
  '1.9 kB each': { first: 1900, others: 1900 },
  '94 kB in the first': { first: 94_000, others: 20 },
};
const ROUNDS = { rounds: 7, warmUp: 2 };
// CPU time comes in ticks of 10 ms, which one action alone would be lost in.
const ACTIONS = 5;
const TARGETS = { commits: 1, cpu: 10 };

type Shape = keyof typeof SHAPES;
type Cost = Record<'commits' | 'agent' | 'tool' | 'cpu' | 'wall', number>;

const jar = findFirestoreEmulator();
if (!jar) throw new Error("The benchmark needs gcloud's Firestore emulator, and Java.");
process.env.METADATA_SERVER_DETECTION = 'none';
const { bundles } = await buildProject(fileURLToPath(new URL('.', import.meta.url)), process.env);
const model = await startGeminiServer(({ body: { contents } }) => {
  if (contents.length > 1) return { parts: [{ text: 'Done.' }] };
  const args = JSON.parse(contents[0]!.parts![0]!.text!);
  return { parts: [{ functionCall: { name: 'takeSteps', args } }] };
});
const emulator = await startFirestoreEmulator({ jar, projectId: 'demo-bench' });
let commits = 0;
const store = await countCommits(emulator.host, () => commits++);
const running: RunningFunction[] = [];

async function start(name: string, more?: NodeJS.ProcessEnv) {
  const env = { ...writeEnvironment(model.url, store.host), ...more };
  running.push(await startFunction(bundles.get(name)!.directory, env));
  return running.at(-1)!;
}

/** Of one whole turn with an action, from the message to the reply. */
async function measure(agent: RunningFunction, tool: RunningFunction, shape: Shape, steps: number) {
  const { first, others } = SHAPES[shape];
  const text = JSON.stringify({ steps, first, others });
  const userId = randomUUID();
  const sessions = await Promise.all(
    Array.from({ length: ACTIONS }, () => post(`${agent.url}/sessions`, {}, userId)),
  );
  const read = () => [
    commits,
    readCpuSeconds(agent.pid) * 1000,
    readCpuSeconds(tool.pid) * 1000,
    performance.now(),
  ];
  const before = read();
  for (const { sessionId } of sessions) {
    const turn = await post(`${agent.url}/sessions/${sessionId}/messages`, { text }, userId);
    const [receipt] = turn.receipts as { text: string }[];
    assert.equal(receipt?.text, `${first + (steps - 1) * others} bytes.`);
  }
  const used = read().map((value, index) => (value - before[index]!) / ACTIONS);
  const [made, ofAgent, ofTool, wall] = used as [number, number, number, number];
  return { commits: made, agent: ofAgent, tool: ofTool, cpu: ofAgent + ofTool, wall };
}

/** `samples` is by shape, round and length. Gives whether the targets are met. */
function report(samples: Cost[][][]): boolean {
  const perStep = (rounds: Cost[][], key: keyof Cost, from = 0, to = LENGTHS.length) =>
    rounds.map((costs) =>
      slope(
        LENGTHS.slice(from, to),
        costs.slice(from, to).map((cost) => cost[key]),
      ),
    );
  const row = (label: string, write: (rounds: Cost[][]) => string) => [
    label,
    ...samples.map(write),
  ];
  const head = ['', ...Object.keys(SHAPES)];
  printTable(`One more step (${ROUNDS.rounds} rounds of ${ACTIONS} actions of each length)`, [
    head,
    row('Commits', (rounds) => spread(perStep(rounds, 'commits'), 2)),
    row('CPU of both, ms', (rounds) => spread(perStep(rounds, 'cpu'), 1)),
    row('  of the agent', (rounds) => spread(perStep(rounds, 'agent'), 1)),
    row('  of the tool', (rounds) => spread(perStep(rounds, 'tool'), 1)),
    row('On the clock, ms', (rounds) => spread(perStep(rounds, 'wall'), 1)),
    ...(['cpu', 'wall'] as const).map((key) =>
      row(`Steps 26–50 ÷ steps 2–25, ${key === 'cpu' ? 'CPU' : 'clock'}`, (rounds) =>
        ratio(perStep(rounds, key, 2), perStep(rounds, key, 0, 3)),
      ),
    ),
  ]);
  printTable('A whole turn on the clock, ms', [
    head,
    ...LENGTHS.map((length, index) =>
      row(`Steps: ${length}`, (rounds) => spread(rounds.map((costs) => costs[index]!.wall))),
    ),
  ]);

  const misses = Object.keys(SHAPES).flatMap((shape, index) => {
    const typical = (key: keyof Cost) => median(perStep(samples[index]!, key));
    // A long turn also renews its lease, which is a commit every 4 seconds.
    const isOneCommit = Math.abs(typical('commits') - TARGETS.commits) < 0.05;
    return [
      ...(isOneCommit ? [] : [`${TARGETS.commits} commit a step, with ${shape}`]),
      ...(typical('cpu') < TARGETS.cpu ? [] : [`under ${TARGETS.cpu} ms of CPU, with ${shape}`]),
    ];
  });
  console.log(`\n${misses.map((miss) => `Missed: ${miss}.`).join('\n') || 'Every target is met.'}`);
  return misses.length === 0;
}

try {
  const tool = await start('takeSteps');
  const agent = await start('agent', { SUREHAND_URL_TAKE_STEPS: tool.url });
  const samples = await interleave(Object.keys(SHAPES), ROUNDS, async (shape) => {
    const costs: Cost[] = [];
    for (const steps of LENGTHS) costs.push(await measure(agent, tool, shape as Shape, steps));
    return costs;
  });
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, at a load of ${loadavg()[0]}. Medians, with quartiles in brackets.`,
  );
  if (!report(samples)) process.exitCode = 1;
} finally {
  await Promise.all(running.map((one) => one.stop()));
  store.close();
  await Promise.all([model.close(), emulator.stop()]);
}
