import { mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { mapLimited } from '../common/map-limited.js';
import { writeOpenApi } from '../openapi/write-openapi.js';
import { FRAMEWORK } from '../project/library.js';
import { findAgentFile, MCP, type Project } from '../project/project.js';
import { writeBundle, type Bundle } from './bundle/bundle.js';
import { completeBundle } from './bundle/complete-bundle.js';
import { checkStart } from './checks/check-start.js';
import { runCanaries } from './checks/run-canaries.js';
import { writeFirebaseCodebase } from './firebase/firebase-codebase.js';
import { updateIndexesFile } from './firebase/firebase-indexes.js';
import { inspectProject, LoadError } from './inspection/inspect-project.js';
import { listNotices } from './list-notices.js';
import { FIRESTORE, GEMINI } from './packages/tested-versions.js';
import { draftFunction, planFunctions } from './plan-functions.js';

export interface BuiltProject {
  project: Project;
  /** By function. */
  bundles: Map<string, Bundle>;
  /** Lines for the user: what the build decided, and its warnings. */
  notices: string[];
}

/** Replaces `dist/functions/`, unless a function fails to build or to start. */
export async function buildProject(
  root: string,
  environment: NodeJS.ProcessEnv,
): Promise<BuiltProject> {
  findAgentFile(root);
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'surehand-build-')));
  try {
    // In a folder of its own, so that no checked function finds the packages that are linked there.
    const inspection = { root, scratch: join(scratch, 'inspection'), environment };
    const project = await inspectProject(inspection).catch(async (error: Error) => {
      // Defining a tool already uses zod's internals.
      if (error instanceof LoadError) await runCanaries({ root, scratch, subjects: ['zod'] });
      throw error;
    });
    const { bundles, notices } = await buildFunctions(project, scratch, environment);
    const output = join(project.root, 'dist', 'functions');
    await rm(output, { recursive: true, force: true });
    await Promise.all([...bundles.values()].map(writeBundle));
    await writeFirebaseCodebase(project);
    await updateIndexesFile(project);
    await writeFile(
      join(output, '..', 'openapi.json'),
      `${JSON.stringify(writeOpenApi(project), null, 2)}\n`,
    );
    return { project, bundles, notices };
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function buildFunctions(
  project: Project,
  scratch: string,
  environment: NodeJS.ProcessEnv,
): Promise<Omit<BuiltProject, 'project'>> {
  const { root } = project;
  const functions = await mapLimited(planFunctions(project), async (plan) => {
    const draft = await draftFunction(project, plan, join(root, 'dist', 'functions'));
    return { ...plan, draft, bundle: completeBundle(root, draft) };
  });
  const deployed = functions.filter(({ name }) => name !== MCP || project.agent.mcp);
  const canaries = runCanaries({ root, scratch, subjects: ['zod', GEMINI, FIRESTORE, FRAMEWORK] });
  const starts = mapLimited(deployed, async ({ draft, ...built }) => {
    const bundle = { ...built.bundle, links: draft.links };
    const place = { root, scratch: join(scratch, 'functions'), environment };
    const warning = await checkStart({ ...built, ...place, bundle, modules: draft.modules });
    if (warning) draft.warnings.push(warning);
  });
  // Both end before their folder goes. A canary's failure comes first, as it explains the other's.
  await Promise.allSettled([canaries, starts]);
  await canaries;
  await starts;
  return {
    bundles: new Map(functions.map(({ name, bundle }) => [name, bundle])),
    notices: [
      ...listNotices(deployed),
      ...project.warnings.map((warning) => `Warning: ${warning}`),
    ],
  };
}
