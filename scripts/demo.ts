import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createClient, type Call } from 'surehand/client';
import { formatTurn } from '../infra/chat/format-turn.js';
import { plainText } from '../infra/chat/plain-text.js';
import { watchForStop } from '../infra/cli/process-signals.js';
import { startLocalStack, type LocalStack } from '../infra/dev/start-local-stack.js';
import { english } from '../shared/agent/phrases/english.js';

const CARD = [
  'My card is 4242 4242 4242 4242',
  `It expires 12/${(new Date().getFullYear() + 3) % 100}`,
  'The security code is 123',
];

const signal = watchForStop();
const data = await mkdtemp(join(tmpdir(), 'surehand-demo-'));

function print(text: string): void {
  console.log(plainText(text));
}

async function withStack(use: (stack: LocalStack) => Promise<void>): Promise<void> {
  const stack = await startLocalStack({
    root: fileURLToPath(new URL('..', import.meta.url)),
    data,
    port: 0,
    // Whatever is configured, the demo touches no one's data and no real gateway.
    environment: { ...process.env, FIRESTORE_EMULATOR_HOST: '', STRIPE_SECRET_KEY: '' },
    print,
    signal,
  });
  try {
    await use(stack);
  } finally {
    await stack.stop();
  }
}

/** Plays one new session, in which the tool `goal` must succeed. */
async function play(
  { url }: LocalStack,
  title: string,
  goal: string,
  lines: string[],
): Promise<void> {
  print(`\n── ${title} ──`);
  const session = await createClient({ url: `${url}/agent`, userId: 'demo' }).createSession();
  const calls: Call[] = [];
  for (const line of lines) {
    signal.throwIfAborted();
    print(`you> ${line}`);
    let turn = await session.send(line);
    for (;;) {
      print(formatTurn(turn));
      calls.push(...turn.calls);
      if (!turn.confirmation) break;
      const { id, summary } = turn.confirmation;
      const isRepeat = [english.again, english.maybeAgain].some((text) => summary.includes(text));
      print(`Approve? [y/N] ${isRepeat ? 'n' : 'y'}`);
      turn = await (isRepeat ? session.decline(id) : session.approve(id));
    }
  }
  if (!calls.some(({ name, result }) => name === goal && result.status === 'Success')) {
    throw new Error(`${goal} did not succeed.`);
  }
}

try {
  await withStack(async (stack) => {
    print(`Store: ${stack.store}\nModel: ${stack.model}`);
    await play(stack, 'A payment', 'processPayment', [
      'I want to pay my bill',
      'B-1001',
      '49.99',
      ...CARD,
    ]);
  });
  print('\nRestarting the stack.');
  await withStack(async (stack) => {
    await play(stack, 'A new session remembers the billing ID', 'processPayment', [
      'I want to pay my bill',
      '20.00',
      ...CARD,
    ]);
    await play(stack, 'What is left to pay', 'listBalances', ['What do I owe?']);
    await play(stack, 'A record lookup', 'getGroup', ['Tell me about Riverside Small Group']);
  });
} catch (error) {
  console.error(`The demo failed: ${plainText((error as Error).message)}`);
  process.exitCode = 1;
} finally {
  await rm(data, { recursive: true, force: true });
}
