import { expect, test } from 'vitest';
import { createClient } from '../../shared/client/index.js';
import { startAgent } from '../support/agent.js';

test.each([
  [{}, { guests: false, filesPerMessage: 0 }],
  [
    { guests: true, files: { perMessage: 2 } },
    { guests: true, filesPerMessage: 2 },
  ],
])('anyone can ask whether an agent takes guests and files (%j)', async (options, features) => {
  const { url } = await startAgent(options);
  expect(await createClient({ url }).readFeatures()).toEqual(features);
});
