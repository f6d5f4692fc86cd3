import { build, type BuildOptions } from 'esbuild';
import { libraryPlugin } from '../plugins/library-plugin.js';

/** A script or a style sheet, with all that it imports, as one text. */
export async function bundleForBrowser(
  entry: string,
  options: Pick<BuildOptions, 'format' | 'minify' | 'target' | 'banner' | 'plugins'>,
): Promise<string> {
  const { outputFiles } = await build({
    ...options,
    entryPoints: [entry],
    bundle: true,
    plugins: [libraryPlugin, ...(options.plugins ?? [])],
    tsconfigRaw: {},
    write: false,
  });
  return outputFiles.map(({ text }) => text).join('');
}
