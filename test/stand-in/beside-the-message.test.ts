import { afterAll, expect, test } from 'vitest';
import * as z from 'zod';
import { chooseReply } from '../../infra/stand-in/choose-reply.js';
import { startStandIn } from '../../infra/stand-in/start-stand-in.js';
import { writeSummary } from '../../shared/agent/model/write-summary.js';
import { createClient } from '../../shared/client/index.js';
import { fields, success } from '../../shared/index.js';
import { spyTool, startAgent, startModel } from '../support/agent.js';
import { png, useFilesFolder } from '../support/files.js';

const standIn = await startStandIn();
afterAll(() => standIn.close());

const orderId = z.string().meta({ examples: ['A-1'] });

async function start({ photo = fields.file(), model = standIn, ...options } = {}) {
  useFilesFolder();
  const report = spyTool('reportDamage', {
    parameters: z.object({ orderId, photo }),
    run: () => success({}),
  });
  const stock = spyTool('checkStock', { readOnly: true, parameters: z.object({ sku: orderId }) });
  const signIn = spyTool('signIn', {
    guests: true,
    run: () => success({}, { identify: { userId: 'ada' } }),
  });
  const tools = [report, stock, signIn];
  const { url } = await startAgent({ files: true, model, tools, ...options });
  const token = options.guests && (await createClient({ url }).createGuest()).token;
  const session = await createClient({ url, userId: 'ada', token }).createSession();
  async function send(text, ...names) {
    const files = [];
    for (const name of names)
      files.push(await session.upload(new Blob([png(name.length)]), { name }));
    return (await session.send(text, { files })).reply;
  }
  const photos = () => report.runs.map(({ args }) => [args.photo].flat().map(({ name }) => name));
  return { session, send, photos, stock };
}

test('a file goes to the tool that takes one, and a second report asks for its own', async () => {
  const { send, photos } = await start();
  expect(await send('Report damage to A-1', 'check stock A-9.png')).toBe('Done.');
  expect(await send('Report damage to A-2')).toBe('Can you attach the photo?');
  expect(await send('', 'leg.png')).toBe('Done.');
  expect(photos()).toEqual([['check stock A-9.png'], ['leg.png']]);
});

test('a list gets every file', async () => {
  const { send, photos } = await start({ photo: z.array(fields.file()) });
  await send('Report damage to A-1', 'a.png', 'bb.png');
  expect(photos()).toEqual([['a.png', 'bb.png']]);
});

test("it says that it cannot see a file, and keeps a guest's for later", async () => {
  const { send, photos } = await start({ guests: true });
  expect(await send('Look', 'chair.png')).toContain('I cannot see what is in a file');
  await send('Sign in');
  await send('Report damage to A-1');
  expect(photos()).toEqual([['chair.png']]);
});

test('the page gives a missing value by its name, and is no request', async () => {
  const { session, stock } = await start();
  const page = { sku: 'A-7', title: 'Report damage' };
  expect((await session.send('Hello', { page })).calls).toEqual([]);
  await session.send('Is this one in stock?', { page });
  await session.send('Is A-8 in stock?', { page });
  expect(stock.runs.map(({ args }) => args.sku)).toEqual(['A-7', 'A-8']);
  expect((await session.send('Is this one in stock?')).reply).toMatch(/^What is the sku/);
});

test('it says that the start is missing, and takes no request from the summary', async () => {
  const model = await startModel([], { otherwise: ({ body }) => ({ parts: chooseReply(body) }) });
  const { session, send, stock } = await start({ model, limits: { messagesPerMinute: 1000 } });
  await send('Is A-8 in stock?');
  const hasSummary = () => JSON.stringify(model.last()).includes('A summary of');
  for (let turn = 0; turn < 150 && !hasSummary(); turn++) await session.send('Hello');
  expect(await send('Hello')).toContain('I no longer have the start of this conversation.');
  const sent = JSON.stringify(model.requests.map(({ body }) => body.contents[0]));
  expect(sent).toMatch(/An extract by the offline stand-in[^"]*- Is A-8 in stock\?/);
  expect(stock.runs).toHaveLength(1);
});

test("its extract keeps the user's first and latest messages, and stops growing", async () => {
  const gemini = {
    models: ['stand-in'],
    *generate({ systemInstruction: text, contents }) {
      const parts = chooseReply({ systemInstruction: { parts: [{ text }] }, contents });
      yield { candidates: [{ content: { parts } }] };
    },
  };
  let text = '';
  for (let number = 1; number <= 30; number++) {
    const openings = [{ role: 'user', text: `Say "${number}"\nnow` }];
    ({ text } = await writeSummary(gemini, text, [{ openings, results: [], said: ['Fine.'] }]));
  }
  const lines = text.split('\n').slice(1);
  expect([lines.length, lines[0], lines.at(-1)]).toEqual([20, '- Say "1" now', '- Say "30" now']);
});
