import { expect, test } from 'vitest';
import manifest from '../package.json' with { type: 'json' };
import { fields } from '../shared/index.js';

// A name that is added here can never be taken away. The types are in types/public-types.ts.
const PUBLIC_NAMES = {
  '.': [
    'coerceArgs',
    'defineDeleteTool',
    'defineField',
    'defineGetTool',
    'defineListTool',
    'defineLookupTool',
    'defineRelation',
    'defineSaveTool',
    'defineTool',
    'defineToolset',
    'defineWebhook',
    'failure',
    'fields',
    'formatMoney',
    'noData',
    'pending',
    'success',
    'toIdKey',
    'unknownOutcome',
    'webhookUrl',
  ],
  './agent': ['HttpProblem', 'backendAuth', 'defineAgent', 'firebaseAuth', 'oidcAuth'],
  './store': [
    'ConflictError',
    'commit',
    'createFirestoreStore',
    'defineCollection',
    'defineSideEffect',
    'openStore',
  ],
  './client': ['AgentError', 'createClient'],
  './chat': ['SurehandChat'],
  './inbox': ['SurehandInbox'],
  './import': ['defineApi', 'defineImportedToolset', 'isFailure', 'typeOf'],
  './import/mcp': ['defineMcpServer'],
  './testing': ['callTool', 'startTestAgent', 'tryFaults', 'trySloppyForms', 'useTestStore'],
};

test('the package has these entries and no others', () => {
  expect(Object.keys(manifest.exports)).toEqual([...Object.keys(PUBLIC_NAMES), './package.json']);
});

test.each(Object.entries(PUBLIC_NAMES))('%s exports exactly its names', async (entry, names) => {
  const source = new URL(`../${manifest.exports[entry]['surehand-source']}`, import.meta.url);
  expect(Object.keys(await import(source.href)).sort()).toEqual(names);
});

test('fields has exactly its names', () => {
  expect(Object.keys(fields).sort()).toEqual([
    'cardExpiry',
    'cardNumber',
    'cvv',
    'file',
    'idKey',
    'money',
  ]);
});
