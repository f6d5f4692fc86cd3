import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { writeOpenApi } from '../openapi/write-openapi.js';
import { writeBundle, type Bundle } from './bundle.js';
import { writeFirebaseCodebase } from './firebase-codebase.js';
import { updateIndexesFile } from './firebase-indexes.js';
import { completeBundle } from './complete-bundle.js';
import { inspectProject } from './inspect-project.js';
import { bundleFunction, planFunctions } from './plan-functions.js';
import type { Project } from './project.js';

export interface BuiltProject {
  project: Project;
  /** By function. */
  bundles: Map<string, Bundle>;
}

/** Replaces `dist/functions/`, unless a function fails to build. */
export async function buildProject(
  root: string,
  environment: NodeJS.ProcessEnv,
): Promise<BuiltProject> {
  const scratch = await mkdtemp(join(tmpdir(), 'surehand-build-'));
  try {
    const project = await inspectProject({ root, scratch, environment });
    const output = join(project.root, 'dist', 'functions');
    const bundles = await Promise.all(
      planFunctions(project).map(async (plan) =>
        completeBundle(project.root, await bundleFunction(project, plan, output)),
      ),
    );
    await rm(output, { recursive: true, force: true });
    await Promise.all(bundles.map(writeBundle));
    await writeFirebaseCodebase(project);
    await updateIndexesFile(project);
    await writeFile(
      join(output, '..', 'openapi.json'),
      `${JSON.stringify(writeOpenApi(project), null, 2)}\n`,
    );
    return {
      project,
      bundles: new Map(bundles.map((built) => [basename(built.directory), built])),
    };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
