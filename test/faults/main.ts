import { parseArgs } from 'node:util';
import * as z from 'zod';
import { LOCAL_PROJECT_ID } from '../../infra/dev/store/choose-store.js';
import {
  findFirestoreEmulator,
  startFirestoreEmulator,
} from '../../infra/dev/store/firestore-emulator.js';
import { auditPayments } from './audit-payments.js';
import { auditReceipts } from './audit-receipts.js';
import { runFaults } from './run-faults.js';
import { auditOrders } from './steps/audit-orders.js';
import { runOrders } from './steps/run-orders.js';

const MOST_SHOWN = 10;

const size = z.coerce.number().int().min(1).max(50_000).optional();
const flags = z
  .object({
    payments: size,
    steps: size,
    seed: z.coerce.number().int().default(1),
    store: z.enum(['embedded', 'firestore']).default('embedded'),
  })
  .refine(({ payments, steps }) => !payments || !steps, 'Give --payments or --steps, not both.');

function readFlags() {
  const text = { type: 'string' } as const;
  const { values } = parseArgs({
    options: { payments: text, steps: text, seed: text, store: text },
  });
  const { data, error } = flags.safeParse(values);
  if (error) throw new Error(z.prettifyError(error));
  return data;
}

function startEmulator() {
  const jar = findFirestoreEmulator();
  if (!jar) throw new Error('No Firestore emulator was found. Use --store embedded.');
  return startFirestoreEmulator({ jar, projectId: LOCAL_PROJECT_ID });
}

async function playPayments(options: Parameters<typeof runFaults>[0]) {
  const { store, journal } = await runFaults(options);
  const { figures, violations: ofMoney } = await auditPayments(store, journal);
  const violations = { ...ofMoney, untold: await auditReceipts(store, journal) };
  const isEmpty = figures['gateway: charges'] === 0;
  return { figures: { ...journal.counts, ...figures }, violations, isEmpty };
}

async function playSteps(options: Parameters<typeof runOrders>[0]) {
  const { evidence, journal } = await runOrders(options);
  const { figures, violations } = auditOrders(evidence);
  return {
    figures: { ...journal.counts, ...figures },
    violations: { ...violations, wrongAnswers: journal.wrongAnswers },
    isEmpty: evidence.books.length === 0,
  };
}

async function main() {
  const { payments = 1000, steps, seed, store: kind } = readFlags();
  const what = steps ? `${steps} actions with steps` : `${payments} payments`;
  console.log(`${what}, seed ${seed}, ${kind} store…`);
  const emulator = kind === 'firestore' ? await startEmulator() : undefined;
  try {
    const options = { count: steps ?? payments, seed, emulatorHost: emulator?.host };
    const { figures, violations, isEmpty } = await (steps ? playSteps : playPayments)(options);
    const counts = Object.entries(figures).sort();
    for (const [name, value] of counts) console.log(`${String(value).padStart(9)}  ${name}`);
    console.log(`\nViolations, after ${Math.round(process.uptime())} s:`);
    for (const [name, found] of Object.entries(violations)) {
      console.log(`${String(found.length).padStart(9)}  ${name}`);
      for (const detail of found.slice(0, MOST_SHOWN)) console.log(`           ${detail}`);
    }
    if (isEmpty) throw new Error('Nothing took effect, so nothing is shown.');
    return Object.values(violations).flat().length === 0 ? 0 : 1;
  } finally {
    await emulator?.stop();
  }
}

process.env.METADATA_SERVER_DETECTION = 'none';
process.exit(
  await main().catch((error: Error) => {
    console.error(error.message);
    return 2;
  }),
);
