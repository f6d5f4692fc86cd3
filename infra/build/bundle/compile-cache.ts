// Reading a bundle is a tenth of a cold start. So Cloud Build has V8 compile it once, into the image.

const FOLDER = '.compile-cache';

/** A cache is a saving and no more, so a failure to fill it does not fail a deploy. */
export const FILL_SCRIPT = 'node surehand-compile.js || true';

/** It runs none of the function's code: all imports are compiled before the first one is run. */
const COMPILE = `import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import module from 'node:module';

module.enableCompileCache('${FOLDER}');
const filled = module.getCompileCacheDir();
const stop = 'import "data:text/javascript,throw 0"';
const index = \`import \${JSON.stringify(new URL('index.js', import.meta.url))}\`;
await import(\`data:text/javascript,\${encodeURIComponent(\`\${stop}; \${index}\`)}\`).catch((error) => {
  if (error !== 0) throw error;
});
module.flushCompileCache();
renameSync(filled, '${FOLDER}/filled');
const described = JSON.parse(readFileSync('package.json', 'utf8'));
writeFileSync('package.json', JSON.stringify({ ...described, main: 'surehand-start.js' }));
`;

/** Node names a cache's folder for the processor and the user, which may not be those of the build. */
const START = `import module from 'node:module';

const { mkdtempSync, rmdirSync, symlinkSync } = process.getBuiltinModule('node:fs');
try {
  module.enableCompileCache(mkdtempSync(\`\${process.env.TMPDIR ?? '/tmp'}/compile-cache-\`));
  rmdirSync(module.getCompileCacheDir());
  symlinkSync(\`\${import.meta.dirname}/${FOLDER}/filled\`, module.getCompileCacheDir());
} catch {
  // Without the cache it starts more slowly.
}
export const { handler } = await import('./index.js');
`;

export const CACHE_FILES = { 'surehand-compile.js': COMPILE, 'surehand-start.js': START };
