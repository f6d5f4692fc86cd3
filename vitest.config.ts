import { defineConfig } from 'vitest/config';

export default defineConfig({
  ssr: { resolve: { conditions: ['surehand-source', 'node'] } },
  test: {
    include: ['test/**/*.test.ts'],
    exclude: process.env.EXTERNAL_DATA ? [] : ['test/external/**'],
    globalSetup: 'test/support/global-setup.ts',
    env: { METADATA_SERVER_DETECTION: 'none', GOOGLE_CLOUD_PROJECT: 'demo-surehand' },
    testTimeout: 60_000,
    hookTimeout: 120_000,
    silent: 'passed-only',
  },
});
