import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { bundleChat } from '../../infra/build/bundle/bundle-chat.js';

test('the ready-made file is at most 38 kB gzipped', async () => {
  const script = await bundleChat();
  expect(script).toContain('customElements.define("surehand-chat"');
  expect(gzipSync(script).length).toBeLessThanOrEqual(38_000);
});
