import { describe, expect, test } from 'vitest';
import { failure, success } from '../../shared/index.js';
import {
  call,
  isForSummary,
  lastResponses,
  say,
  spyTool,
  startAgent,
  startModel,
  together,
} from '../support/agent.js';
import { testStores } from '../support/stores.js';

const limits = { messagesPerMinute: 10_000 };
const sizeOf = (value) => JSON.stringify(value).length;
const lookUp = (text) => spyTool('look', { readOnly: true, run: () => success(text) });
const lookThenSay = ({ body }) => (lastResponses(body)[0] ? say('OK.') : call('look'));
const said = ({ contents }) =>
  contents.flatMap(
    ({ role, parts }) =>
      (role === 'user' && parts.find(({ text }) => !text?.startsWith('[Context'))?.text) || [],
  );

describe.each(testStores)('on the $name store', ({ name, create }) => {
  const turns = name === 'embedded' ? 1000 : 70;

  test(`${turns} turns keep a bounded window, a stable prefix, the state and the transcript`, async () => {
    const tools = [spyTool('save', { remember: { note: 'session' } })];
    const script = [call('save', { note: 'blue' })];
    const agent = await startAgent({ store: create(), script, tools, limits });
    const session = await agent.open();
    const texts = Array.from({ length: turns }, (_, index) => `Message ${index}`);
    for (const text of texts) await session.send(text);

    const bodies = agent.model.requests
      .slice(2)
      .filter((one) => !isForSummary(one))
      .map(({ body }) => body);
    expect(Math.max(...bodies.map((body) => said(body).length))).toBe(60);
    expect(said(bodies.at(-1))).toEqual(texts.slice(-said(bodies.at(-1)).length));
    expect(
      bodies
        .at(-1)
        .contents.flatMap(({ parts }) => parts.map(({ text }) => text))
        .join(),
    ).toContain('"note":"blue"');
    const prefix = (body, end) =>
      JSON.stringify({ ...body, contents: body.contents.slice(0, end) });
    const moves = bodies.slice(1).filter((body, at) => {
      const end = bodies[at].contents.length - 1;
      return prefix(body, end) !== prefix(bodies[at], end);
    });
    // Once when the window moves, and once more if its summary comes after the next turn has begun.
    expect(moves.length).toBeLessThanOrEqual((2 * turns) / 10);

    let page = await session.read();
    expect(page.messages).toHaveLength(100);
    const messages = page.messages;
    while (page.nextCursor) {
      page = await session.read(`?cursor=${page.nextCursor}`);
      messages.unshift(...page.messages);
    }
    expect(messages.map(({ text }) => text)).toEqual(texts.flatMap((text) => [text, 'OK.']));
  }, 180_000);

  test('old results shrink before anything that the user said is dropped', async () => {
    const model = await startModel([], { otherwise: lookThenSay });
    const session = await (
      await startAgent({ store: create(), model, tools: [lookUp('x'.repeat(19_000))] })
    ).open();
    for (let index = 0; index < 15; index++) await session.send(`Message ${index}`);
    expect(said(model.last())).toHaveLength(15);
    expect(sizeOf(model.last())).toBeLessThan(80_000);
    expect(model.last().contents[2].parts[0].functionResponse.response.instructions[0]).toContain(
      'shortened',
    );
    expect(lastResponses(model.last())[0].response.result).toHaveLength(19_000);
    expect((await session.read()).messages[1].calls[0].result.result).toHaveLength(19_000);

    for (const letter of 'abc') await session.send(letter.repeat(100_000));
    expect(said(model.last()).map((text) => text[0])).toEqual(['b', 'c']);
  });

  test('one turn of 200 large lookups stays within the window and is stored', async () => {
    const script = Array(10).fill(together(...Array(20).fill(call('look'))));
    const agent = await startAgent({
      store: create(),
      script,
      tools: [lookUp('語'.repeat(19_000))],
    });
    const turn = await (await agent.open()).send('Go');
    expect([turn.reply, turn.calls.length]).toEqual(['OK.', 200]);
    expect(sizeOf(agent.model.last())).toBeLessThan(520_000);
    expect(lastResponses(agent.model.last())[0].response.result).toHaveLength(19_000);
  });

  test('the worst legal input makes no document over 650 kB, and each has a format version', async () => {
    const huge = '\u0001'.repeat(2_000_000);
    const note = '"'.repeat(149_000);
    const tools = [
      lookUp(huge),
      spyTool('fail', { run: () => failure(huge, huge, { instructions: [huge] }) }),
      spyTool('ask', { confirm: () => huge }),
      spyTool('keep', { confirm: () => 'Sure?', remember: { note: 'user' } }),
    ];
    const agent = await startAgent({ store: create(), tools });
    const session = await agent.open();
    const send = (text, ...answers) => {
      agent.model.script.push(...answers);
      return session.send(text, { 'idempotency-key': String(agent.model.requests.length) });
    };
    expect((await send('\u0001'.repeat(100_000), say(note))).reply).toBe(note);
    expect((await send('😀'.repeat(100_000), say('語'.repeat(400_000)))).stopped).toBe('too_long');
    const { calls } = await send('Go', together(call('look'), call('fail'), call('ask')));
    expect(calls[0].result).toMatchObject({
      result: { truncated: true },
      instructions: [expect.stringContaining('Narrow')],
    });
    expect(calls[2].result.error.code).toBe('internal');
    expect(Math.max(...calls.map(({ result }) => sizeOf(result)))).toBeLessThan(60_000);
    expect((await session.approve(await send('Keep', call('keep', { note })))).reply).toBe('OK.');

    for (const collection of ['Sessions', 'Users', 'Entries', 'Requests']) {
      const documents = await agent.store.query(`surehand${collection}`, { limit: 100 });
      expect(documents).not.toEqual([]);
      for (const { data } of documents) {
        expect(data.formatVersion).toBeGreaterThan(0);
        expect(Buffer.byteLength(data.entry ?? JSON.stringify(data))).toBeLessThan(650_000);
      }
    }
  });

  test('sessions are listed 50 to a page, the last used first', async () => {
    const agent = await startAgent({ store: create() });
    const sessions = await Promise.all(Array.from({ length: 53 }, () => agent.open()));
    await sessions[7].send('Hello');
    const first = (await agent.request('GET', '/sessions')).body;
    const second = (await agent.request('GET', `/sessions?cursor=${first.nextCursor}`)).body;
    const ids = [...first.sessions, ...second.sessions].map(({ sessionId }) => sessionId);
    expect([first.sessions.length, second.nextCursor, ids[0]]).toEqual([
      50,
      undefined,
      sessions[7].id,
    ]);
    expect(ids.sort()).toEqual(sessions.map(({ id }) => id).sort());
  });
});
