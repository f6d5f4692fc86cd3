import { bundleElement, type ElementName } from '../../build/bundle/bundle-element.js';
import { requireGet, type Route } from './stack-server.js';

/** The same file as in the package's `lib`, so any page may load it. */
export function elementRoute(name: ElementName): Route {
  return {
    label: `/surehand-${name}.js`,
    pattern: new RegExp(`^/surehand-${name}\\.js(\\?|$)`),
    allowsOrigin: () => true,
    async handle(request, response) {
      requireGet(request);
      const script = await bundleElement(name);
      response.writeHead(200, {
        'content-type': 'text/javascript; charset=utf-8',
        'access-control-allow-origin': '*',
        'cache-control': 'no-store',
      });
      response.end(script);
    },
  };
}
