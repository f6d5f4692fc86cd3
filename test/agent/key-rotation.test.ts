import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { fields, toIdKey } from '../../shared/index.js';
import { call, spyTool, startAgent } from '../support/agent.js';

test('a call that waits through a rotation runs on the same record', async () => {
  vi.stubEnv('SUREHAND_KEY_SECRET', 'k'.repeat(32));
  const tool = spyTool('cancel', {
    parameters: z.object({ order: fields.idKey('Order') }),
    confirm: ({ order }) => `Cancel ${order}?`,
  });
  const script = [call('cancel', { order: toIdKey('Order', 7001) })];
  const session = await (await startAgent({ tools: [tool], script })).open();
  const { confirmation } = await session.send('Cancel my order');

  vi.stubEnv('SUREHAND_KEY_SECRET', 'j'.repeat(32));
  vi.stubEnv('SUREHAND_KEY_SECRET_PREVIOUS', 'k'.repeat(32));
  await session.answer(confirmation, true);
  expect(tool.runs).toMatchObject([{ args: { order: '7001' } }]);
});
