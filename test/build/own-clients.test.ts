import { expect, test } from 'vitest';
import { buildProject } from '../../infra/build/build-project.js';
import { agentFile, createProject, toolFile } from './fixture-project.js';

test("a tool that imports Google's clients itself gets the whole of them", async () => {
  const root = createProject({
    'functions/agent.ts': agentFile(['own']),
    'functions/own.ts': `import { Firestore } from '@google-cloud/firestore';
      import { GoogleGenAI } from '@google/genai';
      ${toolFile('own', '[typeof new Firestore(), GoogleGenAI.name]')}`,
  });
  const { bundles } = await buildProject(root, {});
  const holds = (name) =>
    ['@grpc/', 'ws/'].map((part) =>
      bundles.get(name).files['index.js'].includes(`node_modules/${part}`),
    );
  expect([...holds('own'), ...holds('agent')]).toEqual([true, true, true, false]);
});
