import { join, sep } from 'node:path';
import type { Plugin } from 'esbuild';
import {
  libraryExtension,
  libraryFile,
  libraryPackage,
  sharedDirectory,
} from '../../project/library.js';

/**
 * Resolves `surehand` to the CLI's own copy, so that generated entries and the user's code share
 * one library, and lets the bundler drop the parts of it that a function does not use.
 */
export const libraryPlugin: Plugin = {
  name: 'surehand-library',
  setup(build) {
    build.onResolve({ filter: /^surehand(\/|$)/ }, ({ path }) => {
      const entry = libraryPackage.exports[path.replace('surehand', '.')];
      if (typeof entry !== 'object') return undefined;
      return {
        path: libraryFile(entry.default.replace(/^\.\/lib\/|\.js$/g, '')),
        // Importing one of these defines its element.
        sideEffects: path === 'surehand/chat' || path === 'surehand/inbox',
      };
    });
    build.onResolve({ filter: /^\..*\.js$/ }, ({ path, importer, resolveDir }) => {
      if (!importer.startsWith(sharedDirectory + sep)) return undefined;
      return {
        path: join(resolveDir, path.replace(/\.js$/, libraryExtension)),
        sideEffects: false,
      };
    });
  },
};
