import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import { defineConfig, type TestUserConfig } from 'vitest/config';

/** Tests that build, start processes, drive a browser, read recordings or play 1,000 turns. */
const slow = [
  'test/**/*.slow.test.ts',
  'test/{build,cli,deploy,dev,e2e,eval,external,faults,inbox,mcp,openapi,playground}/**/*.test.ts',
  'test/agent/long-conversations.test.ts',
  'test/chat/!(bundle|replies).test.ts',
  'test/firebase/files.test.ts',
  'test/store/persistence.test.ts',
];

const all = ['test/**/*.test.ts'];
const testsThatMention = (pattern: RegExp): string[] =>
  globSync(all).filter((path) => pattern.test(readFileSync(path, 'utf8')));

/** These run in both suites: only the slow one has the Firestore emulator. */
const onEveryStore = testsThatMention(/\/support\/stores\.js/);

/** These change or watch something that a whole process shares. */
const alone = testsThatMention(
  /\bvi\.(mock|spyOn|stub|useFakeTimers|setSystemTime)|skipTime|process\.env|globalThis|@opentelemetry/,
);

const ssr = { resolve: { conditions: ['surehand-source', 'node'] } };
const common: TestUserConfig = {
  include: all,
  exclude: process.env.EXTERNAL_DATA ? [] : ['test/external/**'],
  env: { METADATA_SERVER_DETECTION: 'none', GOOGLE_CLOUD_PROJECT: 'demo-surehand' },
  testTimeout: 60_000,
  hookTimeout: 120_000,
  silent: 'passed-only',
};

/** By `--mode`. With none, vitest runs every test. */
const suites: Record<string, TestUserConfig> = {
  fast: {
    maxWorkers: '100%',
    // Loading the library anew for every file would take a third of the time.
    projects: [
      { name: 'alone', include: alone, exclude: slow },
      { name: 'together', exclude: [...slow, ...alone], isolate: false },
    ].map((project) => ({ ssr, test: { ...common, ...project } })),
  },
  slow: {
    include: [...slow, ...onEveryStore],
    maxWorkers: '100%',
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
};

export default defineConfig(({ mode }) => ({
  ssr,
  test: { ...common, globalSetup: 'test/support/global-setup.ts', ...suites[mode] },
}));
