import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { chromiumPath } from '../playground/browser.js';
import { pdf, png, useFilesFolder } from '../support/files.js';
import { stopAgent, useChat } from './open-chat.js';

const file = (name, buffer = png(), mimeType = 'image/png') => ({ name, buffer, mimeType });
const REFUSAL = { status: 403, raw: '{"error":{"code":403,"message":"No."}}' };

describe.skipIf(!chromiumPath)('<surehand-chat>, with files and a page', () => {
  const openChat = useChat();

  async function open(options = {}) {
    const folder = useFilesFolder();
    const chat = await openChat({ files: { perMessage: 3 }, ...options });
    const pick = (...files) => chat.page.locator('[type=file]').setInputFiles(files);
    /** Says whether the chat took the event. */
    const hand = (kind, name) =>
      chat.page.getByRole('textbox').evaluate(
        (box, [kind, name, bytes]) => {
          const data = new DataTransfer();
          data.items.add(new File([new Uint8Array(bytes)], name, { type: 'image/png' }));
          const init = { bubbles: true, composed: true, cancelable: true };
          return !box.dispatchEvent(
            kind === 'paste'
              ? new ClipboardEvent(kind, { ...init, clipboardData: data })
              : new DragEvent(kind, { ...init, dataTransfer: data }),
          );
        },
        [kind, name, [...png(name.length)]],
      );
    return { ...chat, folder, pick, hand };
  }

  test('sends files that are picked, pasted and dropped, and gives them back as downloads', async () => {
    const { page, agent, expectAll, press, pick, hand } = await open();
    const bill = pdf('<script>alert(1)</script>');
    await pick(file('<b>bill.html', bill, 'application/pdf'), file('wrong.png'));
    await press('Remove: wrong.png');
    expect([await hand('paste', 'a.png'), await hand('dragover', '')]).toEqual([true, true]);
    await hand('drop', 'bb.png');
    await press('Send');
    await expectAll('.log .text, .progress, .attachment').toEqual(['OK.']);
    expect(agent.model.last().contents[0].parts.filter((part) => part.inlineData)).toHaveLength(3);

    await page.reload();
    await expectAll('.user .file').toEqual(['<b>bill.html', 'a.png', 'bb.png']);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      press('Download: <b>bill.html'),
    ]);
    expect(download.suggestedFilename()).toMatch(/bill\.html\.pdf$/);
    expect(readFileSync(await download.path())).toEqual(bill);
    expect(page.context().pages()).toHaveLength(1);
  });

  test('names each file that it refuses, and loses no draft to a refusal of the agent', async () => {
    const { page, expectAll, write, press, pick, folder } = await open({
      files: { perMessage: 2, perSession: 2 },
    });
    await pick(
      file('a.svg', Buffer.from('<svg/>'), 'image/svg+xml'),
      file('big.png', png(0, 7_000_001)),
      file('fake.png', Buffer.from('<html>')),
      file('one.png', png(1, 7_000_000)),
      file('more.png'),
    );
    await expectAll('.refusal').toEqual([
      'a.svg: Only PNG, JPEG, WebP, HEIC and PDF files can be sent.',
      'big.png: A file may have up to 7 MB.',
      'more.png: That is more files than can be sent.',
    ]);
    await write('See');
    await expectAll('.failure, .user, .refusal').toEqual([
      expect.stringMatching(/^fake.png: Only/),
    ]);
    expect(folder.list()).toEqual([]);
    await press('Remove: fake.png');
    await press('Send');
    await expectAll('.log :is(.text, .file), .failure, .progress').toEqual([
      'one.png',
      'See',
      'OK.',
    ]);

    await pick(file('two.png'), file('three.png'));
    await write('More');
    await expectAll('.failure').toEqual(['three.png: That is more files than can be sent.']);
    await expectAll('.attachment .name').toEqual(['two.png', 'three.png']);
    expect(await page.getByRole('textbox').inputValue()).toBe('More');
    expect(await page.evaluate(`chat.token = 'bob'; chat.shadowRoot.textContent`)).toBe('+Send');
  });

  test('keeps a photo that was not sent, and takes up its failed turn after a reload', async () => {
    const { page, agent, expectAll, press, pick, settle, session } = await open();
    await pick(file('first.png'));
    const restart = await stopAgent(page, agent);
    await press('Send');
    await expectAll('.unsent .file').toEqual(['first.png']);
    await restart();
    await pick(file('second.png', png(2, 500)));
    await press('Send');
    await expectAll('.log .file, .model .text').toEqual(['first.png', 'second.png', 'OK.']);
    await settle();

    agent.model.script.push(REFUSAL);
    await press('Try again');
    await expectAll('.failure p, .unsent').toEqual(['Something went wrong.']);
    await page.reload();
    await press('Try again');
    await expectAll('.log .text, .progress, .failure').toEqual(['OK.', 'OK.']);
    const { messages } = await (await session()).read();
    expect(messages.map(({ files }) => files?.[0].name).join()).toBe('second.png,,first.png,');
  });

  test('offers no files to an agent that takes none, and sends the page as it is', async () => {
    const { page, expectAll, write, hand, session } = await open({
      files: undefined,
      setUp: `chat.page = { product: 'oak' };`,
    });
    await write('This one?');
    await expectAll('.log .text, .progress').toHaveLength(2);
    await page.evaluate(`chat.page.product = 'ash'`);
    await write('And this?');
    await expectAll('.model .text, .progress').toEqual(['OK.', 'OK.']);
    const { messages } = await (await session()).read();
    expect(messages.map(({ page }) => page?.product).join()).toBe('oak,,ash,');
    expect([await page.locator('.attach').count(), await hand('drop', 'a.png')]).toEqual([
      0,
      false,
    ]);

    await page.evaluate(`chat.page = 'x'.repeat(5000)`);
    const warned = page.waitForEvent('console', (line) => line.text().startsWith('<surehand'));
    await write('Too much');
    expect((await warned).text()).toContain('page: It may have 4,000 characters');
    await expect.poll(() => page.getByRole('textbox').inputValue()).toBe('Too much');
  });
});
