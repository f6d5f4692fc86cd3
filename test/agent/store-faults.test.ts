import { beforeEach, describe, expect, test } from 'vitest';
import { spyTool, startAgent, startModel } from '../support/agent.js';
import {
  followMessage,
  interceptStore,
  keysOf,
  responsesIn,
  skipTime,
  stopClock,
  textsOf,
  withKey,
} from '../support/durability.js';
import { testStores } from '../support/stores.js';

const MESSAGE = '@reserve then @pay';
const WRITES = ['the claim', 'the note before reserve', 'the note before pay', 'the last commit'];
const faults = WRITES.flatMap((write, index) =>
  ['failed', 'was applied unheard'].map((fate) => ({ write, index, fate })),
);

beforeEach(stopClock);

describe.each(testStores)('on $name', ({ create }) => {
  /** Sends the message to an instance whose store fails `operations` times from one write on. */
  async function suffer({ index, fate }, operations, definition = {}) {
    const store = create();
    const tools = [spyTool('reserve', definition), spyTool('pay', definition)];
    const model = await startModel([], { otherwise: followMessage });
    const session = await (await startAgent({ store, tools, model })).open();
    let [commits, failures] = [0, 0];
    const faulty = interceptStore(store, async (method, proceed) => {
      const begins = method === 'commit' && commits++ === index;
      if (!begins && (failures === 0 || failures >= operations)) return proceed();
      failures++;
      if (begins && fate !== 'failed') await proceed();
      throw new Error('The store is away.');
    });
    const victim = await startAgent({ store: faulty, tools, model });
    const answer = await victim.session(session.id).post(MESSAGE, withKey('a'));
    return { answer, session, tools, model, commits, failures };
  }

  test('the writes below are all that the turn makes', async () => {
    expect((await suffer({ index: -1 }, 0)).commits).toBe(WRITES.length);
  });

  describe.each(faults)('when $write $fate', (fault) => {
    test.each([1, 2])('an outage of %i operations goes unnoticed', async (operations) => {
      const { answer, session, tools, failures } = await suffer(fault, operations);
      expect([answer.status, failures]).toEqual([200, operations]);
      expect(await session.send(MESSAGE, withKey('a'))).toEqual(answer.body);
      expect(tools.map(({ runs }) => runs.length)).toEqual([1, 1]);
      await session.send('Hello');
      expect(await textsOf(session)).toEqual([MESSAGE, 'Done.', 'Hello', 'Done.']);
    });

    test('after a lasting outage the same request finishes the turn', async () => {
      const { answer, session, tools } = await suffer(fault, Infinity, { idempotent: true });
      expect(answer.status).toBe(500);
      skipTime(12_000);
      const { calls } = await session.send(MESSAGE, withKey('a'));

      expect(calls.map(({ result }) => result.status)).toEqual(['Success', 'Success']);
      expect(tools.map((tool) => keysOf(tool).length)).toEqual([1, 1]);
      expect(await textsOf(session)).toEqual([MESSAGE, 'Done.']);
    });

    test('after a lasting outage another message closes it, and nothing runs twice or is denied', async () => {
      const { answer, session, tools, model } = await suffer(fault, Infinity);
      expect(answer.status).toBe(500);
      skipTime(12_000);
      expect((await session.send('Hello')).reply).toBe('Done.');

      const heard = responsesIn(model.last()).filter((line) => !line.endsWith('Error'));
      for (const { manifest, runs } of tools.filter((tool) => tool.runs.length > 0)) {
        expect([runs.length, heard.join()]).toEqual([1, expect.stringContaining(manifest.name)]);
      }
      const claimed = heard.filter((line) => line.endsWith('Success'));
      expect(claimed.length).toBeLessThanOrEqual(tools.flatMap(({ runs }) => runs).length);
    });
  });
});
