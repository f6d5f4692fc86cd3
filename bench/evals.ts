// Times the compiled `surehand eval` on 100 runs of a persona, one at a time and eight at a time.
import { execFile } from 'node:child_process';
import { availableParallelism, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Part } from '@google/genai';
import { chooseReply } from '../infra/stand-in/choose-reply.js';
import type { GeminiBody } from '../shared/testing/check-request.js';
import { startGeminiServer } from '../shared/testing/gemini-server.js';

const [RUNS, ANSWER_MS, TARGET] = [100, 800, 6];
const SCENARIO = 'evals/persona-joins-a-group.yaml';

/** The stand-in answers for the agent. The person asks, approves and leaves. */
function answer(body: GeminiBody): Part[] {
  if (!JSON.stringify(body.systemInstruction).includes('You play a customer'))
    return chooseReply(body);
  const name = body.tools?.[0]?.functionDeclarations?.[0]?.name;
  return [
    name ? { functionCall: { name, args: {} } } : { text: 'Join the Cedar Hill Running Club' },
  ];
}

let answers = 0;
const model = await startGeminiServer(async ({ body }) => {
  answers++;
  await sleep(ANSWER_MS);
  return { parts: answer(body) };
});
const env = {
  ...process.env,
  GEMINI_API_KEY: 'loopback',
  GOOGLE_GEMINI_BASE_URL: model.url,
  GOOGLE_GENAI_USE_ENTERPRISE: 'false',
};

/** The whole command, with its start. It throws unless every run passes. */
async function time(concurrency: number): Promise<number> {
  const command = ['eval', SCENARIO, `--repeat=${RUNS}`, `--concurrency=${concurrency}`];
  const started = performance.now();
  answers = 0;
  await promisify(execFile)(process.execPath, ['lib/infra/cli/main.js', ...command], { env });
  const seconds = (performance.now() - started) / 1000;
  console.log(
    `--concurrency ${concurrency}: ${seconds.toFixed(1)} s, ${answers} answers, load ${loadavg()[0]?.toFixed(1)}`,
  );
  return seconds;
}

try {
  console.log(`${RUNS} runs, Node ${process.versions.node}, ${availableParallelism()} cores`);
  const together = await time(8);
  const speedUp = (await time(1)) / together;
  console.log(`${speedUp.toFixed(1)} times faster. The target is ${TARGET}.`);
  if (speedUp < TARGET) process.exitCode = 1;
} finally {
  await model.close();
}
