import { expect, test } from 'vitest';
import { createHandler, sendJson } from '../../shared/http/create-handler.js';
import { serve } from '../support/agent.js';

test('a query keeps all that follows a second question mark', async () => {
  const url = await serve(
    createHandler(async ({ response, path, query }) =>
      sendJson(response, 200, [path, Object.fromEntries(query)]),
    ),
  );
  const answer = await fetch(`${url}/audit?userId=who?&tool=pay`);
  expect(await answer.json()).toEqual(['/audit', { userId: 'who?', tool: 'pay' }]);
});
