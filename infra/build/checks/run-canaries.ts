import { join } from 'node:path';
import { FRAMEWORK, libraryFile, libraryPackage } from '../../project/library.js';
import { bundle, specifier, writeBundle } from '../bundle/bundle.js';
import { findPackage } from '../packages/link-packages.js';
import { findVersion, FIRESTORE, GEMINI, TESTED_GEMINI } from '../packages/tested-versions.js';
import { loadAlone } from './load-alone.js';

/** The packages whose internals Surehand uses, with the file that tries each. */
const CANARIES = {
  zod: 'zod',
  [GEMINI]: 'gemini',
  [FIRESTORE]: 'firestore',
  [FRAMEWORK]: 'framework',
};

export type Subject = keyof typeof CANARIES;

/** Tries Surehand on the installed packages, bundled as a function is but in a bundle of its own. */
export async function runCanaries(options: {
  root: string;
  scratch: string;
  subjects: Subject[];
}): Promise<void> {
  const { root, scratch, subjects } = options;
  const steps = subjects.map((subject) => {
    const file = specifier(libraryFile(`infra/build/canaries/${CANARIES[subject]}`));
    return `await run(${JSON.stringify(subject)}, () => import(${file}));`;
  });
  const entry = `async function run(subject, load) {
      try {
        await (await load()).default();
      } catch (error) {
        throw { subject, message: String(error?.message ?? error) };
      }
    }
    ${steps.join('\n')}
    process.send({});`;
  const directory = join(scratch, 'canaries');
  const built = await bundle({ root, entry, directory, packages: [] });
  await writeBundle({ ...built, links: { ...built.links, [FRAMEWORK]: findPackage(FRAMEWORK) } });
  // With nothing of the user's environment, no request can go anywhere but to the canary's server.
  const env = { METADATA_SERVER_DETECTION: 'none', SystemRoot: process.env.SystemRoot };
  const fault = await loadAlone(directory, { env });
  if (!fault) return;
  const suspects = subjects.filter((subject) => (fault.subject ?? subject) === subject);
  const installed = suspects.map((subject) => `${subject} ${findVersion(subject)}`);
  throw new Error(
    `Surehand ${libraryPackage.version} does not work with the installed ${installed.join(' or ')}. Update Surehand, or install what it was tested with: npm install --save-exact ${suspects.map(nameTested).join(' ')}. The check failed with: ${fault.message.slice(0, 400)}`,
  );
}

function nameTested(subject: Subject): string {
  const { dependencies, devDependencies } = libraryPackage;
  const version =
    subject === GEMINI
      ? TESTED_GEMINI[0]
      : (dependencies[subject] ?? devDependencies[subject])?.replace(/^\^| .*/g, '');
  return `${subject}@${version}`;
}
