// The last step of `npm run prepare`: the files that a plain HTML page copies.
import { writeFileSync } from 'node:fs';
import { bundleElement, ELEMENTS } from '../lib/infra/build/bundle/bundle-element.js';

for (const name of ELEMENTS) writeFileSync(`lib/surehand-${name}.js`, await bundleElement(name));
