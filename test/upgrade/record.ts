// Records what a release stores:  npx tsx test/upgrade/record.ts COMMIT
//
// It plays releases/COMMIT.ts inside an export of that commit, so every import from outside this
// folder, test/support included, is the release's own. A fixture that exists is left alone: it
// stands for what users have in their databases.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SECRETS } from './fixture.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const [release] = process.argv.slice(2);
const scenarios = `test/upgrade/releases/${release}.ts`;
if (!existsSync(join(root, scenarios))) {
  console.error('Name a commit that has its scenarios in test/upgrade/releases.');
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), 'surehand-release-'));
try {
  execFileSync('git', ['archive', '--output', join(folder, 'release.tar'), release], { cwd: root });
  execFileSync('tar', ['-xf', 'release.tar'], { cwd: folder });
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  cpSync(join(root, 'test/upgrade'), join(folder, 'test/upgrade'), { recursive: true });
  const config = {
    cacheDir: '.cache',
    ssr: { resolve: { conditions: ['surehand-source', 'node'] } },
    test: { include: [scenarios], testTimeout: 20_000, silent: 'passed-only' },
  };
  writeFileSync(join(folder, 'vitest.config.ts'), `export default ${JSON.stringify(config)};`);
  execFileSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run'], {
    cwd: folder,
    stdio: 'inherit',
    // Nothing else, so that no real key or secret can reach a fixture.
    env: {
      ...SECRETS,
      PATH: process.env.PATH,
      METADATA_SERVER_DETECTION: 'none',
      GOOGLE_CLOUD_PROJECT: 'demo-surehand',
      RECORDED_RELEASE: release,
    },
  });
  const fixtures = 'test/upgrade/fixtures';
  cpSync(join(folder, fixtures), join(root, fixtures), { recursive: true, force: false });
} finally {
  rmSync(folder, { recursive: true });
}
