import { createRequire } from 'node:module';
import { sep } from 'node:path';
import type { Plugin } from 'esbuild';
import { sharedDirectory } from '../../project/library.js';

const INSTALLED_NAMESPACE = 'installed-library';
const LARGE =
  /^(@google\/genai|@google-cloud\/(firestore|storage)|google-auth-library|chrono-node|libphonenumber-js)(\/|$)/;

const installed = createRequire(import.meta.url);

/**
 * For a bundle that stays on this machine: Surehand's large libraries, which take most of a
 * build's time, load from where they are installed. An external import would load them at once.
 */
export const installedLibrariesPlugin: Plugin = {
  name: 'surehand-installed-libraries',
  setup(build) {
    build.onResolve({ filter: LARGE }, ({ path, importer }) =>
      importer.startsWith(sharedDirectory + sep)
        ? { path, namespace: INSTALLED_NAMESPACE, sideEffects: false }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: INSTALLED_NAMESPACE }, ({ path }) => ({
      contents: `module.exports = require(${JSON.stringify(installed.resolve(path))});`,
    }));
    build.onResolve({ filter: /./, namespace: INSTALLED_NAMESPACE }, ({ path }) => ({
      path,
      external: true,
    }));
  },
};
