// The figures of docs/import.md. It reads Linux's /proc.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findFirestoreEmulator } from '../../infra/dev/store/firestore-emulator.js';
import { repository } from '../../test/support/stack.js';
import { measureImports } from './imports.js';
import { measureSearch } from './search.js';
import { measureStarts } from './starts.js';

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '15' } },
  allowPositionals: true,
});
const [folder, rounds, jar] = [positionals[0], Number(values.rounds), findFirestoreEmulator()];
if (!folder || !Number.isInteger(rounds) || rounds < 1)
  throw new Error('Usage: npm run bench:import -- FOLDER [--rounds N]');
if (!jar) throw new Error("The benchmark needs gcloud's Firestore emulator, and Java.");
const documents = readdirSync(folder)
  .filter((name) => /\.(json|ya?ml)(\.gz)?$/.test(name))
  .map((name) => resolve(folder, name));
if (documents.filter((path) => /\/twilio[^/]*$/.test(path)).length !== 1)
  throw new Error(`${folder} must hold Twilio's document, under a name that begins with twilio.`);

process.env.METADATA_SERVER_DETECTION = 'none';
console.log(
  `Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}. Medians, with quartiles in brackets.`,
);
// In the checkout, where generated code finds its imports.
mkdirSync(join(repository, '.surehand'), { recursive: true });
const root = mkdtempSync(join(repository, '.surehand', 'bench-import-'));
try {
  await measureImports(root, documents);
  await measureSearch(join(root, 'functions', 'twilio'));
  await measureStarts(root, jar, rounds);
} finally {
  rmSync(root, { recursive: true });
}
