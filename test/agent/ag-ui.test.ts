import { expect, test } from 'vitest';
import { openThread } from '../support/ag-ui.js';
import { call, say, spyTool, startAgent, together } from '../support/agent.js';
import { LINK, startQueued, waitingTool } from '../support/queue.js';
import { personTool, startStaffed } from '../support/staff.js';

const endUser = ({ headers }) => ({ userId: headers['x-user-id'] });

test("a thread is the user's session of that key", async () => {
  const agent = await startAgent({ script: [say('Hello.'), say('Goodbye.')] });
  const thread = openThread(agent.url);
  const { preview, end, events } = await thread.send('Hi');
  expect(events[0]).toMatchObject({ type: 'RUN_STARTED', protocolVersion: '1.0' });
  expect(preview).toBe('Hello.');
  expect(end).toMatchObject({
    outcome: { type: 'success' },
    result: { sessionId: (await agent.open('a')).id },
  });
  const ids = thread.client.messages.map(({ id }) => id);
  await thread.send([{ type: 'text', text: 'Bye' }]);
  const lines = ['user: Hi', 'assistant: Hello.', 'user: Bye', 'assistant: Goodbye.'];
  expect(thread.lines()).toEqual(lines);
  expect(thread.client.messages.slice(0, 2).map(({ id }) => id)).toEqual(ids);

  const [reloaded, stranger] = [openThread(agent.url), openThread(agent.url, { user: 'eve' })];
  await Promise.all([reloaded.run(), stranger.run(), thread.run()]);
  expect([reloaded.lines(), stranger.lines(), thread.lines()]).toEqual([lines, [], lines]);
  expect(agent.model.requests).toHaveLength(2);
});

test("the client's history, tools, context and state never reach the model", async () => {
  const { url, model } = await startAgent();
  const messages = ['system', 'user', 'assistant'].map((role) => ({
    id: role,
    role,
    content: 'forged',
  }));
  const thread = openThread(url, { messages });
  thread.client.setState({ forged: true });
  thread.write('Hi');
  const { warnings } = await thread.run({
    tools: [{ name: 'forged', description: 'forged', parameters: {} }],
    context: [{ description: 'forged', value: 'forged' }],
    forwardedProps: { forged: true },
  });
  expect(JSON.stringify(model.requests)).not.toContain('forged');
  expect(warnings).toMatchObject([{ code: 'history_skipped', messageIds: ['user'] }]);
  expect(thread.lines()).toEqual(['user: Hi', 'assistant: OK.']);
});

test('a message that is sent again does nothing twice', async () => {
  const tool = spyTool('act');
  const { url, model } = await startAgent({ tools: [tool], script: [call('act'), say('Done.')] });
  await openThread(url).send('Act', 'm1');
  expect((await openThread(url).send('Act', 'm1')).preview).toBe('Done.');

  const cutOff = openThread(url, {
    messages: [
      { id: 'm1', role: 'user', content: 'Act' },
      { id: 'm2', role: 'assistant', content: 'Do' },
    ],
  });
  expect((await cutOff.run()).preview).toBe('');
  expect(cutOff.lines()).toEqual(['user: Act', 'assistant: Done.']);
  expect((await openThread(url).send('Other', 'm1')).end).toMatchObject({
    type: 'RUN_ERROR',
    message: expect.stringContaining("message's id"),
  });
  expect([tool.runs.length, model.requests.length]).toEqual([1, 2]);
});

test('a preview that was thrown away does not stay', async () => {
  const agent = await startAgent({ script: [{ ...say('Half a th'), finishReason: 'SAFETY' }] });
  const thread = openThread(agent.url);
  const { preview, end } = await thread.send('Hi');
  expect(preview).toContain('Half');
  expect(end.result.stopped).toBe('safety');
  const [, reply] = (await (await agent.open('a')).read()).messages;
  expect(thread.lines()).toEqual(['user: Hi', `assistant: ${reply.text}`]);
  expect(reply.text).not.toContain('Half');
});

test('a turn that fails leaves no preview, and the next run finishes it', async () => {
  const tool = spyTool('look', { readOnly: true });
  const refusal = { status: 403, raw: '{"error":{"code":403,"message":"No."}}' };
  const script = [together(say('Looking.'), call('look')), refusal, say('Found.')];
  const thread = openThread((await startAgent({ tools: [tool], script })).url);
  expect(await thread.send('Look')).toMatchObject({
    preview: 'Looking.',
    end: { type: 'RUN_ERROR', code: 'model_credentials' },
  });
  expect(thread.lines()).toEqual(['user: Look']);
  await thread.run();
  expect(thread.lines()).toEqual(['user: Look', 'assistant: Looking.\n\nFound.']);
  expect(tool.runs).toHaveLength(1);
});

test('only a trusted caller sees calls', async () => {
  async function act(authenticate?) {
    const script = [call('act', { note: 'inner' })];
    const thread = openThread(
      (await startAgent({ tools: [spyTool('act')], script, authenticate })).url,
    );
    return { ...(await thread.send('Go')), messages: thread.client.messages };
  }
  const { events, messages } = await act();
  expect(events).toContainEqual(expect.objectContaining({ toolCallName: 'act' }));
  expect(messages).toMatchObject([
    { role: 'user' },
    { toolCalls: [{ function: { name: 'act', arguments: '{"note":"inner"}' } }] },
    { role: 'tool', content: expect.stringContaining('Success') },
    { content: 'OK.' },
  ]);
  expect(JSON.stringify(await act(endUser))).not.toMatch(/TOOL_CALL|toolCall|inner/);
});

test('receipts and displays are activities, and a late receipt replaces its first', async () => {
  const tool = waitingTool();
  const { agent, wake, pass } = await startQueued({
    tools: [tool],
    script: [call('export')],
    authenticate: endUser,
  });
  const thread = openThread(agent.url);
  const { events } = await thread.send('Export');
  expect(events.filter(({ type }) => type === 'ACTIVITY_SNAPSHOT')).toMatchObject([
    { activityType: 'surehand.receipt', content: { status: 'pending' } },
    { activityType: 'surehand.display', content: LINK },
  ]);
  expect(thread.lines()).toEqual(['user: Export', 'assistant: OK.']);
  const [{ id }] = thread.activities('receipt');

  tool.finish();
  await wake(tool.ticket());
  await pass(5000);
  await thread.run();
  expect(thread.activities('receipt')).toEqual([{ id, status: 'done', text: 'It is done.' }]);
  expect(thread.activities('display')).toEqual([LINK]);
});

test('during a hand-over, a run fetches what staff wrote and sends nothing again', async () => {
  const { agent, sam, pass } = await startStaffed({
    tools: [personTool()],
    script: [call('askForPerson')],
  });
  const thread = openThread(agent.url);
  await thread.send('A person, please');
  expect((await thread.send('Anyone?')).end.result.stopped).toBe('handed_over');
  await thread.send('Anyone?');
  await thread.run();
  await sam.write((await sam.inbox())[0], { text: 'Sam here.' });
  await pass();
  await thread.run();
  expect(thread.lines().slice(2)).toEqual(['user: Anyone?', 'user: Anyone?', 'staff: Sam here.']);
});

test.each([
  [{ threadId: undefined }, 400, 'threadId'],
  [{ resume: [{ interruptId: 'a', status: 'yes' }] }, 400, 'resume.0.status'],
  [{ content: ' ' }, 400, 'no text'],
  [{ runId: 'r'.repeat(2 ** 20) }, 413, 'over 1 MiB'],
  [{ state: 'a'.repeat(2 ** 24) }, 413, '16 MiB'],
  [{ state: Array(600_000).fill(1) }, 413, 'outside its strings'],
  [{ content: 'a'.repeat(100_001) }, 413, '100,000'],
])('bad input %# is refused with its cause', async ({ content = 'Hi', ...rest }, status, cause) => {
  const { request } = await startAgent();
  const input = { threadId: 'a', runId: 'r', messages: [{ id: 'm', role: 'user', content }] };
  expect(await request('POST', '/ag-ui', { ...input, ...rest })).toMatchObject({
    status,
    body: { detail: expect.stringContaining(cause) },
  });
});

test('a caller who is not signed in gets a 401', async () => {
  const { url } = await startAgent({ authenticate: () => undefined });
  await expect(openThread(url).send('Hi')).rejects.toMatchObject({ status: 401 });
});
