import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { writeBundle, type Bundle } from './bundle.js';
import { inspectProject } from './inspect-project.js';
import { bundleFunction, planFunctions } from './plan-functions.js';

/** Replaces `dist/functions/`, unless a function fails to build. */
export async function buildProject(
  root: string,
  environment: NodeJS.ProcessEnv,
): Promise<Bundle[]> {
  const scratch = await mkdtemp(join(tmpdir(), 'surehand-build-'));
  try {
    const project = await inspectProject({ root, scratch, environment });
    const output = join(project.root, 'dist', 'functions');
    const bundles = await Promise.all(
      planFunctions(project).map((plan) => bundleFunction(project, plan, output)),
    );
    await rm(output, { recursive: true, force: true });
    await Promise.all(bundles.map(writeBundle));
    return bundles;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
