import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callTool, startTestAgent } from 'surehand/testing';
import agent from '../functions/agent.js';
import countWorkingDays from '../functions/count-working-days.js';

const twoWeeks = { firstDate: '2030-01-07', lastDate: '2030-01-18' };

test('weekends do not count', async () => {
  const response = await callTool(countWorkingDays, twoWeeks);
  assert(response.status === 'Success');
  assert.deepEqual(response.result, { workingDays: 10 });
});

test('the agent runs the call that the model asks for', async (t) => {
  const chat = await startTestAgent(agent);
  t.after(() => chat.close());
  const modelScript = [{ call: 'countWorkingDays', args: twoWeeks }, 'Ten days.'];
  const turn = await chat.send('How long do I have?', modelScript);
  assert.equal(turn.calls[0]?.result.status, 'Success');
});
