import type { Plugin } from 'esbuild';

const OWN_LOOKUP = Symbol('own lookup');

/**
 * Where an `import()` leads to `zod/v4`, esbuild sets zod up only when asked to. The asking is in
 * zod's entry, which esbuild would drop for having no side effects.
 */
export const zodEntryPlugin: Plugin = {
  name: 'surehand-zod-entry',
  setup(build) {
    build.onResolve({ filter: /^zod$/ }, async ({ path, resolveDir, kind, pluginData }) => {
      if (pluginData === OWN_LOOKUP) return undefined;
      const found = await build.resolve(path, { resolveDir, kind, pluginData: OWN_LOOKUP });
      return found.path && !found.external ? { path: found.path, sideEffects: true } : undefined;
    });
  },
};
