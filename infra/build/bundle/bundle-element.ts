import { libraryFile } from '../../project/library.js';
import { bundleForBrowser } from './bundle-for-browser.js';

export const ELEMENTS = ['chat', 'inbox'] as const;

export type ElementName = (typeof ELEMENTS)[number];

/** An element as one file, which a page can load as a script or as a module. */
export function bundleElement(name: ElementName): Promise<string> {
  return bundleForBrowser(libraryFile(`shared/${name}/index`), {
    minify: true,
    format: 'iife',
    target: 'es2023',
    banner: {
      js: `/*! surehand-${name}, MIT License. With marked, (c) MarkedJS and Christopher Jeffrey, MIT License. */`,
    },
  });
}
