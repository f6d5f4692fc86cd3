import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { openEmulator } from './emulator.js';

declare module 'vitest' {
  interface ProvidedContext {
    emulatorHost: string | undefined;
  }
}

export default async function setUp(project: TestProject) {
  // Workers are ended before their exit hooks run, so what they leave is removed from here.
  const scratch = mkdtempSync(join(tmpdir(), 'surehand-tests-'));
  chmodSync(scratch, 0o755); // PostgreSQL runs as another user.
  process.env.TMPDIR = scratch;

  const stopEmulator = await provideEmulator(project);
  return async () => {
    await stopEmulator?.();
    rmSync(scratch, { recursive: true, force: true });
  };
}

async function provideEmulator(project: TestProject) {
  const given = { ...process.env };
  // Left in place, it would decide the store of every process that a test starts.
  delete process.env.FIRESTORE_EMULATOR_HOST;

  if (project.vite.config.mode === 'fast') return;
  const { host, stop, missing } = await openEmulator(given);
  if (missing) return warn(missing);
  project.provide('emulatorHost', host);
  return stop;
}

function warn(reason: string) {
  const rule = '!'.repeat(80);
  console.warn(
    `${rule}\nFIRESTORE IS NOT BEING TESTED: ${reason}.\nOnly the embedded store is.\n${rule}`,
  );
}
