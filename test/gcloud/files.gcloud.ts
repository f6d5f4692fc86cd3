import { expect, test } from 'vitest';
import { agentFile, createProject, writeFiles } from '../build/fixture-project.js';
import { account } from '../deploy/run-surehand.js';
import { startStory } from './story.js';
import { refuse } from './stub-routes.js';

const NAME = 'surehand-files-1234';
const EXPIRY = { action: { type: 'Delete' }, condition: { daysSinceCustomTime: 1 } };
const GUARDED = {
  location: 'US-CENTRAL1',
  iamConfiguration: {
    uniformBucketLevelAccess: { enabled: true },
    publicAccessPrevention: 'enforced',
  },
  softDeletePolicy: { retentionDurationSeconds: '0' },
};
const withFiles = agentFile([]).replace('tools:', 'files: true, tools:');
const root = createProject({ 'functions/agent.ts': withFiles });
const { stub, state, cli, succeed, grants } = await startStory(root);
const provision = ['deploy', '--only', 'provision'];

test("a bucket's name that another project holds stops a deploy, and one of code alone", async () => {
  stub.intercept = ({ line }) =>
    line === 'POST storage /storage/v1/b' &&
    refuse(409, 'The requested bucket name is not available. Please select a different name.');
  const taken = await cli(['deploy']);
  expect(taken).toMatchObject({ code: 1, deployed: [] });
  expect(taken.output).toContain(`The name gs://${NAME} belongs to another project.`);

  const early = await cli(['deploy', '--only', 'code']);
  expect(early).toMatchObject({ code: 1, writes: [] });
  expect(early.output).toContain('the project has no bucket');
});

test('an agent with files gets a private bucket, which a second deploy leaves alone', async () => {
  await succeed(['deploy']);
  expect(state.apis).toContain('storage.googleapis.com');
  expect(state.buckets).toMatchObject({ [NAME]: { ...GUARDED, lifecycle: { rule: [EXPIRY] } } });
  expect(grants(NAME)).toEqual([`${account('agent')} roles/storage.objectUser`]);
  expect(grants('demo-shop').join()).not.toContain('storage');
  const { env } = state.services.agent.spec.template.spec.containers[0];
  expect(env).toContainEqual({ name: 'SUREHAND_BUCKET', value: NAME });

  expect((await succeed(['deploy'])).writes).toEqual([]);
});

test('settings that were loosened come back, and a rule made by hand stays', async () => {
  const own = { action: { type: 'AbortIncompleteMultipartUpload' }, condition: { age: 3 } };
  Object.assign(state.buckets[NAME], {
    iamConfiguration: { publicAccessPrevention: 'inherited' },
    softDeletePolicy: { retentionDurationSeconds: '604800' },
    versioning: { enabled: true },
    lifecycle: { rule: [own] },
  });
  await succeed(provision);
  expect(state.buckets[NAME]).toMatchObject({
    ...GUARDED,
    versioning: { enabled: false },
    lifecycle: { rule: [own, EXPIRY] },
  });
});

test('an agent that gives up files, or is undeployed, loses its role, and the bucket stays', async () => {
  const granted = structuredClone(state.policies[NAME]);
  writeFiles(root, { 'functions/agent.ts': agentFile([]) });
  for (const args of [provision, ['undeploy']]) {
    state.policies[NAME] = granted;
    const { output } = await succeed(args, { input: 'y\n' });
    expect(output).toContain(`gcloud storage rm --recursive gs://${NAME}`);
    expect([grants(NAME), Object.keys(state.buckets)]).toEqual([[], [NAME]]);
  }
});
