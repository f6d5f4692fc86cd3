import { sharedDirectory } from '../../project/library.js';
import { locatePackage, readPackageFile } from './installed-package.js';

export const GEMINI = '@google/genai';
export const FIRESTORE = '@google-cloud/firestore';

/** What the tests have passed with, trimmed. docs/maintainers/architecture.md lists the same. */
export const TESTED_GEMINI = ['2.32.0', '3.6.1', '3.12.0'];

/** The version of a package that Surehand's own code gets. */
export function findVersion(name: string): string | undefined {
  const folder = locatePackage(name, sharedDirectory);
  return folder && readPackageFile(folder).version;
}

/** Such as `@google/genai 2.40.0`, or nothing if the client is installed as it was tested. */
export function describeUntestedGemini(): string | undefined {
  const version = findVersion(GEMINI);
  return TESTED_GEMINI.includes(version ?? '') ? undefined : `${GEMINI} ${version}`;
}
