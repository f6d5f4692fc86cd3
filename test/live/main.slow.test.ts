import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Firestore } from '@google-cloud/firestore';
import { expect, inject, test } from 'vitest';

const host = inject('emulatorHost');

test.runIf(host)(
  "a terminal's Ctrl-C, even twice, leaves no document and ends in the report",
  async () => {
    const child = spawn('npm', ['run', 'test:live'], {
      env: { ...process.env, FIRESTORE_EMULATOR_HOST: host },
      detached: true,
    });
    const ended = once(child, 'close');
    const lines = [];
    for await (const line of createInterface(child.stdout)) {
      lines.push(line);
      if (/held +Documents read back|^Stopping/.test(line)) process.kill(-child.pid, 'SIGINT');
    }
    await ended;
    expect(lines).toContain('  Stripe: skipped (the run was stopped).');
    expect(lines.join('\n')).toMatch(/Firestore: met the emulator\. [1-9]\d* held, 0 failed/);

    const settings = { host, ssl: false, universeDomain: 'googleapis.com' };
    const firestore = new Firestore({ projectId: 'demo-surehand', ...settings });
    const collections = await firestore.listCollections().finally(() => firestore.terminate());
    expect(collections.filter(({ id }) => id.startsWith('surehand-live-'))).toEqual([]);
  },
);
