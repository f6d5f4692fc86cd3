import { afterEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { createClient } from '../../shared/client/index.js';
import { fields, success } from '../../shared/index.js';
import { callTool } from '../../shared/testing/index.js';
import { serveTool } from '../../shared/tool/server/serve-tool.js';
import {
  call,
  lastResponses,
  outcomesOf,
  say,
  serve,
  spyTool,
  startAgent,
} from '../support/agent.js';
import { pdf, png, useFilesFolder } from '../support/files.js';

afterEach(() => void vi.useRealTimers());

const inlined = (body) =>
  body.contents.flatMap(({ parts }) => parts.flatMap((part) => part.inlineData ?? []));
const refusal = (work) =>
  work.then(
    () => 'taken',
    ({ status, code, message }) => `${status} ${code}: ${message}`,
  );
const bytesOf = async (blob) => Buffer.from(await blob.arrayBuffer());

const reportTool = (definition) =>
  spyTool('report', {
    parameters: z.object({ photo: fields.file() }),
    run: async ({ photo }) => success({ ...photo, bytes: (await photo.bytes()).length }),
    ...definition,
  });

async function start(options = {}) {
  const folder = useFilesFolder();
  const agent = await startAgent({ files: true, ...options });
  const as = (userId, roles?) => createClient({ url: agent.url, userId, roles, retries: 0 });
  const session = await as('ada').createSession();
  const upload = (bytes, name = 'chair.png', to = session) =>
    to.upload(new Blob([bytes], { type: 'image/png' }), { name });
  return { agent, model: agent.model, as, session, upload, folder };
}

test('files are off by default', async () => {
  const { session, upload } = await start({ files: undefined });
  expect(await refusal(upload(png()))).toContain('404 files_not_allowed');
  expect(await refusal(session.send('See.', { files: ['a'] }))).toContain('404 files_not_allowed');
});

test('the model sees a file with its message and the next two, and then only its label', async () => {
  const { model, session, upload } = await start();
  const fileId = await upload(png(7));
  await session.send('', { files: [fileId] });
  expect(inlined(model.last())).toEqual([
    { mimeType: 'image/png', data: png(7).toString('base64') },
  ]);
  for (const text of ['Two', 'Three', 'Four']) await session.send(text);
  expect(model.requests.map(({ body }) => inlined(body).length)).toEqual([1, 1, 1, 0]);
  expect(model.last().contents[0].parts[0].text).toContain('<FILE_1>, named "chair.png"');
  await session.send('Look again.', { files: [fileId] });
  await session.send('And again.', { files: [fileId] });
  expect(inlined(model.last())).toHaveLength(1);
  const [first] = (await session.read()).messages;
  expect(first.files).toEqual([
    { fileId, name: 'chair.png', type: 'image/png', size: png().length },
  ]);
});

test.each([
  ['image/jpeg', Buffer.from('ffd8ffe000104a4649460001', 'hex')],
  ['image/webp', Buffer.from('RIFF\0\0\0\0WEBPVP8 ')],
  ['image/heic', Buffer.from('\0\0\0\x18ftypheic\0\0\0\0mif1heic')],
  ['application/pdf', pdf('receipt')],
])('%s is known by its bytes', async (type, bytes) => {
  const { session, upload } = await start();
  expect((await session.download(await upload(bytes))).type).toBe(type);
});

test('a wrong type, size or count is refused by name, and nothing is kept', async () => {
  const { session, upload, folder } = await start({ files: { perMessage: 2, perSession: 3 } });
  const svg = '<svg xmlns="http://www.w3.org/2000/svg"><script/></svg>';
  for (const bytes of [svg, '<html>', '', 'GIF89a\0\0\0\0', 'PK\x03\x04'])
    expect(await refusal(upload(bytes))).toContain('415 unsupported_file');
  expect(await refusal(upload(png(0, 7_000_001)))).toBe(
    '413 body_too_large: The body is larger than 7 MB.',
  );
  expect(folder.list()).toEqual([]);
  const files = [await upload(png(0, 7_000_000)), await upload(png(1)), await upload(png(2))];
  expect(await upload(png(2))).toBe(files[2]);
  expect(await refusal(upload(png(3)))).toBe('429 too_many_files: A session may have 3 files.');
  expect(await refusal(session.send('See.', { files }))).toContain('A message may have 2 files.');
  expect((await session.read()).messages).toEqual([]);
});

test('uploads at once keep to the count, and a day has a limit over all sessions', async () => {
  const { as, upload, folder } = await start({ files: { perSession: 3, perUserPerDay: 4 } });
  await Promise.allSettled([1, 2, 3, 4, 5, 6].map((shade) => upload(png(shade))));
  expect(folder.list()).toHaveLength(3);
  const other = await as('ada').createSession();
  await upload(png(1), 'a.png', other);
  expect(await refusal(upload(png(2), 'b.png', other))).toContain('4 files in 24 hours');
});

test('a file is served only to its owner, and never as a page', async () => {
  const { agent, as, session, upload } = await start();
  const fileId = await upload(pdf('a'), 'C:\\scans\\"é\r\n4242424242424242.html');
  const path = `/sessions/${session.id}/files/${fileId}`;
  const { headers } = await agent.as('ada').request('GET', path);
  const [, name] = /^attachment; filename\*=UTF-8''([%\w]+)$/.exec(
    headers.get('content-disposition'),
  );
  expect(decodeURIComponent(name)).toMatch(/^"é.*\.html$/);
  expect(decodeURIComponent(name)).not.toContain('42424242');
  expect(headers.get('content-security-policy')).toContain('sandbox');
  expect(headers.get('x-content-type-options')).toBe('nosniff');
  expect((await agent.as('bob').request('GET', path)).status).toBe(404);
  const others = await as('bob').createSession();
  expect(await refusal(others.download(fileId))).toContain('404 file_not_found');
  expect(await refusal(others.send('See.', { files: [fileId] }))).toContain('404 file_not_found');
  expect(await refusal(upload(png(), 'a', as('bob').session(session.id)))).toContain('404');
});

test('staff see it while their item is open, and the tool gets it after their approval', async () => {
  const report = reportTool({
    confirm: ({ photo }) => ({ summary: `Send ${photo.name}?`, approvers: ['staff'] }),
  });
  const { model, as, session, upload } = await start({ tools: [report] });
  const fileId = await upload(png(9));
  model.script.push(call('report', { photo: 'file_1' }));
  const { confirmation } = await session.send('It is broken.', { files: [fileId] });
  await session.approve(confirmation.id);
  const staff = as('sam', ['staff']);
  const item = staff.inboxItem((await staff.listInbox()).items[0].id);
  expect((await item.read()).messages[0].files).toMatchObject([{ fileId }]);
  expect(await bytesOf(await item.download(fileId))).toEqual(png(9));
  expect(await refusal(as('bob').inboxItem(item.id).download(fileId))).toContain('404');
  await item.approve();
  expect(await refusal(item.download(fileId))).toContain('409');
  await vi.waitFor(() => expect(report.runs).toHaveLength(1));
  expect(await report.runs[0].args.photo.bytes()).toEqual(png(9));
});

test('a tool gets only the files that its call names', async () => {
  const report = reportTool();
  const { model, session, upload } = await start({ tools: [report] });
  const files = [await upload(png(1)), await upload(png(2))];
  model.script.push(
    ...['<FILE_3>', '<FILE_1>', '<FILE_2>'].map((photo) => call('report', { photo })),
    say('OK.'),
  );
  const turn = await session.send('Both.', { files });
  expect(outcomesOf(turn)).toEqual(['invalid_arguments', 'Success', 'Success']);
  expect(await Promise.all(report.runs.map(({ args }) => args.photo.bytes()))).toEqual([
    png(1),
    png(2),
  ]);
});

test("a tool's function takes the largest files, and callTool takes one too", async () => {
  const report = reportTool();
  const file = { name: 'a.png', type: 'image/png', base64: png(0, 7_000_000).toString('base64') };
  const files = { '<FILE_1>': file, '<FILE_2>': file, '<FILE_3>': file };
  const body = JSON.stringify({ args: { photo: '<FILE_3>' }, context: { files } });
  const response = await fetch(await serve(serveTool(report)), { method: 'POST', body });
  expect((await response.json()).result).toMatchObject({ size: 7_000_000, bytes: 7_000_000 });
  expect((await callTool(report, { photo: '<FILE_1>' }, { files })).result.name).toBe('a.png');
});

test("neither a file's text nor its name is a source for from", async () => {
  const pay = spyTool('pay', { from: { note: ['user'] } });
  const { model, session, upload } = await start({ tools: [pay] });
  const files = [await upload(pdf('DE89370400440532013000'), 'DE89370400440532013000')];
  model.script.push(call('pay', { note: 'DE89370400440532013000' }), say('Type it.'));
  await session.send('Pay this.', { files });
  expect(lastResponses(model.last())[0].response.error.code).toBe('unsourced_argument');
});

test('a file that Gemini refuses costs neither the turn nor the history', async () => {
  const { model, session, upload } = await start();
  await session.send('I am Ada.');
  model.script.push({ status: 400, raw: '{"error":{"message":"The document has no pages."}}' });
  expect((await session.send('See.', { files: [await upload(pdf(''))] })).reply).toBe('OK.');
  await session.send('Well?');
  expect(model.requests.map(({ body }) => inlined(body).length)).toEqual([0, 1, 0, 0]);
  expect(JSON.stringify(model.last().contents)).toMatch(/I am Ada.*cannot see it/);
});

test('a file goes with its session, its user or its time', async () => {
  const { agent, as, session, upload, folder } = await start();
  await upload(png(1));
  await upload(png(2), 'b.png', await as('ada').createSession());
  await session.delete();
  expect(folder.list()).toHaveLength(1);
  await as('ada').deleteUser();
  expect(folder.list()).toEqual([]);
  expect(await agent.store.query('surehandFiles', { limit: 1 })).toEqual([]);

  const lasting = await as('bob').createSession();
  const fileId = await upload(png(3), 'c.png', lasting);
  for (const days of [20, 11]) {
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + days * 86_400_000 });
    await lasting.send('Hello');
  }
  expect(await refusal(lasting.download(fileId))).toContain('404 file_not_found');
  await upload(png(4), 'd.png', lasting);
  expect(folder.list()).toHaveLength(1);
});

test("an export has all of the user's sessions, messages, files and actions, and no one else's", async () => {
  const note = spyTool('note', {
    remember: { note: 'user' },
    run: () => success('internal', { receipt: 'Noted.' }),
  });
  const authenticate = ({ headers }) => ({
    userId: headers['x-user-id'],
    trusted: 'x-user-roles' in headers,
  });
  const { model, as, session, upload } = await start({
    tools: [note],
    audit: { roles: ['auditor'] },
    authenticate,
    limits: { messagesPerMinute: 1000 },
  });
  model.script.push(call('note', { note: 'oak' }), say('OK.'));
  await session.send('First', { files: [await upload(png(5))], page: { sku: 'A' } });
  for (let count = 1; count < 58; count++) await session.send(`Message ${count}`);
  for (let count = 1; count < 41; count++) await as('ada').createSession();
  await (await as('bob').createSession()).send('Of Bob');

  const all = await as('ada').exportUser();
  expect(all).toMatchObject({
    userId: 'ada',
    state: { note: 'oak' },
    audit: [{ outcome: { receipt: 'Noted.' } }],
  });
  expect(all.sessions).toHaveLength(41);
  const { messages, files } = all.sessions.find(({ sessionId }) => sessionId === session.id);
  expect(messages).toHaveLength(116);
  expect(messages[0]).toMatchObject({ text: 'First', page: { sku: 'A' } });
  expect(files).toMatchObject([{ name: 'chair.png', base64: png(5).toString('base64') }]);
  expect(JSON.stringify(all)).not.toMatch(/Of Bob|internal/);
  expect(JSON.stringify(await as('ada', ['backend']).exportUser())).toContain('internal');
  expect(await as('cy').exportUser()).toEqual({ userId: 'cy', state: {}, sessions: [], audit: [] });
});
