import { defineAgent } from 'surehand/agent';
import { startTestAgent, useTestStore } from 'surehand/testing';
import { expect, onTestFinished, test } from 'vitest';
import { personTool, refundTool } from '../support/staff.js';

async function start() {
  useTestStore();
  const tool = refundTool();
  const agent = defineAgent({ tools: [tool, personTool()], audit: { roles: ['auditor'] } });
  const chat = await startTestAgent(agent);
  onTestFinished(chat.close);
  async function refer(amount) {
    await chat.send(`Refund ${amount}`, [{ call: 'refund', args: { amount } }]);
    await chat.approve(['Staff will look at it.']);
  }
  return { chat, tool, refer };
}

test('staff answer the oldest approval, and the user has been told by then', async () => {
  const { chat, tool, refer } = await start();
  await refer(80);
  await refer(90);
  expect((await chat.staff().listInbox()).items).toHaveLength(2);

  expect(await chat.staff({ userId: 'Såm' }).approve(['Good.'], { note: 'Fine.' })).toMatchObject({
    reply: 'Good.',
    receipts: [{ status: 'done', text: 'Refunded 80.' }],
    calls: [{ name: 'refund', result: { status: 'Success' } }],
  });
  expect(await chat.staff().refuse(['Sorry.'], { note: 'Too much.' })).toMatchObject({
    reply: 'Sorry.',
    receipts: [{ status: 'not_done', text: expect.stringContaining('Too much.') }],
  });
  expect(tool.runs).toHaveLength(1);
  expect((await chat.staff({ roles: ['auditor'] }).listAudit()).records).toMatchObject([
    { refusal: { by: 'staff', note: 'Too much.' } },
    { approvals: [{ by: 'demo' }, { by: 'Såm', note: 'Fine.' }] },
  ]);
});

test('staff write and close, and the model then knows of both', async () => {
  const { chat } = await start();
  await chat.send('A person, please', [{ call: 'askForPerson' }]);
  expect((await chat.send('Hello?', [])).stopped).toBe('handed_over');
  expect((await chat.staff().send('I am here.')).messages).toMatchObject([{ role: 'staff' }]);
  expect((await chat.staff().close({ note: 'Be kind.' })).reply).toBe('');
  await chat.send('Thanks', ['Welcome.']);
  expect(JSON.stringify(chat.prompts.at(-1))).toMatch(/I am here.*Be kind/);
});

test('the user withdraws a call, and a hand-over', async () => {
  const { chat, refer } = await start();
  await refer(80);
  expect((await chat.withdraw()).receipts).toMatchObject([{ status: 'not_done' }]);
  await chat.send('A person, please', [{ call: 'askForPerson' }]);
  await chat.withdraw();
  expect((await chat.send('Hi', ['Hello.'])).reply).toBe('Hello.');
  await expect(chat.withdraw()).rejects.toThrow('Nothing is with staff or pending.');
});

test('an action that cannot be taken, or a script that does not fit, throws', async () => {
  const { chat, refer } = await start();
  await refer(80);
  await expect(chat.staff({ roles: ['cook'] }).approve([])).rejects.toThrow('No approval is');
  await expect(chat.staff().close()).rejects.toThrow('No hand-over is');
  await expect(chat.staff({ userId: 'demo' }).approve([])).rejects.toThrow('You asked for this');
  await expect(chat.staff().approve([])).rejects.toThrow('more steps than the script has');
});
