import type { Browser, BrowserContext, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { launchBrowser } from './browser.js';

/** One browser for the file, and a fresh profile for each test, in which no page may throw. */
export function useWindows() {
  let browser: Browser;
  let context: BrowserContext;
  let errors: Error[];
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser?.close());
  beforeEach(async () => {
    context = await browser.newContext();
    errors = [];
    context.on('weberror', (error) => errors.push(error.error()));
  });
  afterEach(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  return async (url: string) => {
    const page = await context.newPage();
    await page.goto(url);
    await page.getByText(/Store: embedded/).waitFor();
    return drive(page);
  };
}

export type Playground = ReturnType<typeof drive>;

function drive(page: Page) {
  const readAll = async (selector: string) =>
    (await page.locator(selector).allTextContents()).map((text) => text.trimEnd());
  const poll = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 30_000 });
  const settle = () => page.locator('#chat .send[aria-disabled=false]').waitFor();
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const openTool = async (name: string) => {
    await page.click('#tools-link');
    await page.selectOption('#tool', name);
  };
  async function write(text: string) {
    await settle();
    await page.fill('#chat textarea', text);
    await page.keyboard.press('Enter');
  }
  return {
    page,
    readAll,
    settle,
    press,
    write,
    openTool,
    expectAll: (selector: string) => poll(() => readAll(selector)),
    expectText: (selector: string) => poll(async () => (await readAll(selector)).join('\n')),
    sessionId: async () => (await page.getAttribute('#sessions [aria-current=true]', 'title'))!,
    async say(text: string) {
      await write(text);
      await settle();
    },
    /** The keys are the ids of the header's fields. */
    async switchTo(fields: Record<string, string>) {
      for (const [id, value] of Object.entries(fields)) await page.fill(`#${id}`, value);
      await press('Switch');
    },
    /** Without `args`, it sends the sample. */
    async callTool(name: string, args?: string) {
      await openTool(name);
      await page.locator('#tool-chat .send[aria-disabled=false]').waitFor({ state: 'attached' });
      if (args !== undefined) await page.fill('#tool-args', args);
      await page.click('#tool-call');
    },
  };
}
