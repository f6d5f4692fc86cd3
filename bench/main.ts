import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import {
  findFirestoreEmulator,
  startFirestoreEmulator,
} from '../infra/dev/store/firestore-emulator.js';
import { measureColdStarts } from './cold-starts.js';
import { prepareContenders } from './contenders.js';
import { measureConversation } from './long-conversation.js';
import { startModel } from './model.js';
import { measurePayment } from './payment.js';
import { measureRepair } from './repair.js';
import { measureWarmTurns } from './warm-turns.js';

const PARTS = ['repair', 'cold', 'warm', 'payment', 'conversation'];
const { values, positionals } = parseArgs({
  options: {
    rounds: { type: 'string', default: '11' },
    'cpu-prof': { type: 'boolean', default: false },
  },
  allowPositionals: true,
});
const parts = positionals.length > 0 ? positionals : PARTS;
const rounds = Number(values.rounds);
const jar = findFirestoreEmulator();
if (!parts.every((part) => PARTS.includes(part)) || !Number.isInteger(rounds) || rounds < 1)
  throw new Error(`Usage: npm run bench -- [${PARTS.join(' ')}] [--rounds N] [--cpu-prof]`);
if (!jar) throw new Error("The benchmark needs gcloud's Firestore emulator, and Java.");

process.env.METADATA_SERVER_DETECTION = 'none';
console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Medians, with quartiles in brackets.`,
);
if (parts.includes('repair')) measureRepair();
const model = await startModel();
const emulator = await startFirestoreEmulator({ jar, projectId: 'demo-bench' });
try {
  if (['cold', 'warm', 'payment'].some((part) => parts.includes(part))) {
    const contenders = await prepareContenders(model, emulator.host);
    if (parts.includes('cold')) await measureColdStarts(contenders, rounds);
    if (parts.includes('payment')) await measurePayment(contenders, rounds);
    if (parts.includes('warm')) {
      await measureWarmTurns(contenders, {
        rounds: Math.ceil(rounds / 2),
        emulatorPid: emulator.pid,
        profiles: values['cpu-prof'],
      });
    }
  }
  if (parts.includes('conversation')) await measureConversation(model, emulator.host);
} finally {
  await Promise.all([model.close(), emulator.stop()]);
}
