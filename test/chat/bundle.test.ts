import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { bundleElement } from '../../infra/build/bundle/bundle-element.js';

test('the ready-made file is at most 38 kB gzipped', async () => {
  const script = await bundleElement('chat');
  expect(script.includes('"surehand-chat"')).toBe(true);
  expect(gzipSync(script).length).toBeLessThanOrEqual(38_000);
});
