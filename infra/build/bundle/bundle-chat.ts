import { libraryFile } from '../../project/library.js';
import { bundleForBrowser } from './bundle-for-browser.js';

/** `<surehand-chat>` as one file, which a page can load as a script or as a module. */
export function bundleChat(): Promise<string> {
  return bundleForBrowser(libraryFile('shared/chat/index'), {
    minify: true,
    format: 'iife',
    target: 'es2023',
    banner: {
      js: '/*! surehand-chat, MIT License. With marked, (c) MarkedJS and Christopher Jeffrey, MIT License. */',
    },
  });
}
