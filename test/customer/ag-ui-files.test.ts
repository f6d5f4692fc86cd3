import { expect, test } from 'vitest';
import { openThread } from '../support/ag-ui.js';
import { startAgent } from '../support/agent.js';
import { pdf, png, useFilesFolder } from '../support/files.js';

const REFUSAL = { status: 403, raw: '{"error":{"code":403,"message":"No."}}' };
const part = (bytes, filename?, type = 'image') => ({
  type,
  source: { type: 'data', mimeType: 'image/png', value: bytes.toString('base64') },
  ...(filename && { metadata: { filename } }),
});
const inlined = (model) =>
  model
    .last()
    .contents.flatMap(({ parts }) => parts.flatMap((one) => one.inlineData?.mimeType ?? []));

async function start(script = []) {
  const folder = useFilesFolder();
  const { url, model } = await startAgent({ files: true, script });
  return { url, model, folder, thread: openThread(url) };
}

test('inline images and PDFs reach the model once, and the snapshot names them', async () => {
  const { url, model, folder } = await start();
  const content = [
    { type: 'text', text: 'Broken' },
    part(png(), 'leg.png'),
    part(pdf('Bill'), undefined, 'document'),
  ];
  const messages = [{ id: 'a', role: 'user', content }];
  await openThread(url, { messages }).run();
  const thread = openThread(url, { messages });
  await thread.run();
  expect(model.requests).toHaveLength(1);
  expect(inlined(model)).toEqual(['image/png', 'application/pdf']);

  expect((await thread.send([part(png(9))])).warnings).toEqual([]);
  expect(thread.lines()).toEqual([
    'user: Broken\n[leg.png]\n[document]',
    'assistant: OK.',
    'user: [image]',
    'assistant: OK.',
  ]);
  expect(folder.list()).toHaveLength(3);
});

test.each([
  ['unsupported_file', [part(png()), part(Buffer.from('<svg/>'))]],
  ['body_too_large', [part(png(0, 7_000_001))]],
  ['too_many_files', [1, 2, 3, 4, 5].map((shade) => part(png(shade)))],
])('%s keeps nothing, and the thread goes on', async (code, content) => {
  const { thread, folder } = await start();
  expect((await thread.send(content)).end).toMatchObject({ type: 'RUN_ERROR', code });
  expect(folder.list()).toEqual([]);
  await thread.send('Hello');
  expect(thread.lines()).toEqual(['user: Hello', 'assistant: OK.']);
});

test('a file that is given by its URL is not fetched', async () => {
  const { thread, model } = await start();
  const linked = { type: 'image', source: { type: 'url', value: `${model.url}/photo.png` } };
  const { warnings } = await thread.send([{ type: 'text', text: 'See' }, linked]);
  expect(warnings).toMatchObject([{ code: 'part_skipped' }]);
  expect([model.requests.length, inlined(model)]).toEqual([1, []]);
});

test('a run that failed is finished with its file', async () => {
  const { thread, model } = await start([REFUSAL]);
  expect((await thread.send([part(png())])).end.type).toBe('RUN_ERROR');
  await thread.run();
  expect(thread.lines()).toEqual(['user: [image]', 'assistant: OK.']);
  expect(inlined(model)).toEqual(['image/png']);
});
