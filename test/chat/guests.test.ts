import { describe, expect, test } from 'vitest';
import { success } from '../../shared/index.js';
import { chromiumPath } from '../playground/browser.js';
import { call, say, spyTool } from '../support/agent.js';
import { skipTime, useChat } from './open-chat.js';

const SHOWN = '.log .text, .progress, .failure, .notice, .welcome';
const EMPTY = ['How can I help?'];
const HELLO = ['Hello', 'OK.'];
const prove = () =>
  spyTool('prove', { guests: true, run: () => success({}, { identify: { userId: 'ann' } }) });

describe.skipIf(!chromiumPath)('<surehand-chat>, with guests', () => {
  const openChat = useChat();

  async function visit(options = {}) {
    const chat = await openChat({ guests: true, token: null, ...options });
    const listSessions = async (user) =>
      (await chat.as(user).request('GET', '/sessions')).body.sessions;
    const signIn = (user) => chat.page.evaluate(`chat.token = ${JSON.stringify(user)}`);
    await chat.write('Hello');
    return { ...chat, listSessions, signIn };
  }

  test.each(['', `chat.sessionKey = 'main';`])(
    'a conversation outlasts reloads and a sign-in, and nobody else sees it (%s)',
    async (setUp) => {
      const { page, expectAll, write, signIn, listSessions } = await visit({ setUp });
      await expectAll(SHOWN).toEqual(HELLO);
      await page.reload();
      await expectAll(SHOWN).toEqual(HELLO);
      await signIn('ann');
      await expectAll(SHOWN).toEqual(HELLO);
      expect(await listSessions('ann')).toHaveLength(1);
      expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(
        'guest',
      );

      // The page gives its token late.
      await page.reload();
      await expectAll(SHOWN).toEqual(EMPTY);
      await signIn('ann');
      await expectAll(SHOWN).toEqual(HELLO);

      expect(await page.evaluate('chat.token = null; chat.shadowRoot.textContent')).toBe('Send');
      await write('Next');
      await expectAll(SHOWN).toEqual(['Next', 'OK.']);
      await signIn('bob');
      await expectAll(SHOWN).toEqual(['Next', 'OK.']);
      expect([await listSessions('ann'), await listSessions('bob')]).toMatchObject([[{}], [{}]]);
    },
  );

  test('follows a token function in and out, even where storage is refused', async () => {
    const { page, expectAll, write, listSessions } = await visit({
      setUp: `var user; chat.token = async () => user;
        Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('No.'); } });`,
    });
    await expectAll(SHOWN).toEqual(HELLO);
    await page.evaluate(`user = 'ann'`);
    await write('Again');
    await expectAll(SHOWN).toEqual([...HELLO, 'Again', 'OK.']);
    expect(await listSessions('ann')).toHaveLength(1);
    await page.evaluate('user = undefined');
    await expectAll(SHOWN).toEqual(EMPTY);
  });

  test('a claim that an outage holds up waits for the same user, and goes to no other', async () => {
    const { page, expectAll, write, signIn, listSessions } = await visit();
    async function failToClaim() {
      await expectAll(SHOWN).toEqual(HELLO);
      await page.route('**/claim', (route) => route.fulfill({ status: 501, headers: CORS }));
      await signIn('ann');
      await expectAll('.failure p').toEqual(['Something went wrong.']);
      await page.unroute('**/claim');
      await page.reload();
      await expectAll(SHOWN).toEqual(EMPTY);
    }
    const CORS = { 'access-control-allow-origin': '*' };
    await failToClaim();
    await signIn('bob');
    await expectAll(SHOWN).toEqual(EMPTY);
    expect(await listSessions('bob')).toEqual([]);

    await signIn(null);
    await write('Hello');
    await failToClaim();
    await signIn('ann');
    await expectAll(SHOWN).toEqual(HELLO);
  });

  test('does not show a guest who has proved to be one user to another', async () => {
    const { expectAll, signIn } = await visit({ tools: [prove()], script: [call('prove')] });
    await expectAll(SHOWN).toEqual(HELLO);
    await signIn('bob');
    await expectAll(SHOWN).toEqual(EMPTY);
  });

  test('says that a proof has lapsed, keeps the draft and begins again', async () => {
    const { page, expectAll, press } = await visit({
      tools: [prove()],
      script: [call('prove'), say('OK.')],
    });
    await expectAll(SHOWN).toEqual(HELLO);
    await page.getByRole('textbox').fill('Back');
    skipTime(31 * 60_000);
    await expectAll(SHOWN).toEqual([...EMPTY, expect.stringContaining('has ended')]);
    await press('Send');
    await expectAll(SHOWN).toEqual(['Back', 'OK.']);
  });

  test('begins again when the agent no longer takes the guest token', async () => {
    const { page, expectAll, write } = await visit();
    await expectAll(SHOWN).toEqual(HELLO);
    await page.evaluate(() => {
      for (const [key, value] of Object.entries(sessionStorage))
        sessionStorage.setItem(key, value.replace('"guest.', '"guest.0'));
    });
    await expectAll(SHOWN).toEqual(EMPTY);
    await write('Hello');
    await expectAll(SHOWN).toEqual(HELLO);
  });

  test('makes no guest of a user whom the agent knows without a token', async () => {
    const { expectAll, listSessions } = await visit({ authenticate: () => ({ userId: 'ann' }) });
    await expectAll(SHOWN).toEqual(HELLO);
    expect(await listSessions('ann')).toHaveLength(1);
  });

  test('asks for a sign-in if the agent has no guests, and gives the text back', async () => {
    const { page, expectAll } = await visit({ guests: undefined });
    await expectAll(SHOWN).toEqual(['Please sign in to go on. Try again']);
    expect(await page.getByRole('textbox').inputValue()).toBe('Hello');
  });
});
