import { expect, onTestFinished, test, vi } from 'vitest';
import { createClient } from 'surehand/client';
import { startStack } from '../support/stack.js';

test(
  'a link that is paid after a restart puts its receipt into the chat',
  { timeout: 240_000 },
  async () => {
    let stack = await startStack({ store: 'embedded' });
    onTestFinished(() => stack.stop());
    const connect = () => createClient({ url: `${stack.url}/agent`, userId: 'demo' });
    const session = await connect().createSession();
    const { receipts, displays } = await session.send('Send me a payment link for $25 on B-1001');
    expect(receipts).toMatchObject([{ status: 'pending' }]);

    await stack.stop();
    stack = await startStack({ store: 'embedded', data: stack.data });
    // The new stack has another port.
    const { pathname, search } = new URL(displays[0].url);
    const body = new URLSearchParams({ card: '4242 4242 4242 4242' });
    const page = await fetch(stack.url + pathname + search, { method: 'POST', body });
    expect(await page.text()).toContain('Paid 25.00 USD');

    await vi.waitFor(
      async () => {
        const { messages } = await connect().session(session.id).read();
        expect(messages.filter(({ role }) => role === 'event')).toMatchObject([
          { receipts: [{ id: receipts[0].id, status: 'done' }] },
        ]);
      },
      { timeout: 30_000, interval: 200 },
    );
  },
);

test(
  'a link that is cancelled is told once, though its page wakes the call',
  { timeout: 240_000 },
  async () => {
    const stack = await startStack({ store: 'embedded' });
    onTestFinished(() => stack.stop());
    const session = await createClient({
      url: `${stack.url}/agent`,
      userId: 'demo',
    }).createSession();
    const { displays } = await session.send('Send me a payment link for $25 on B-1001');
    // The page is running by then, so its wakeup arrives during the turn.
    expect((await fetch(displays[0].url)).status).toBe(200);
    expect((await session.send('Cancel that link')).reply).toContain('withdrawn');

    const body = new URLSearchParams({ card: '4242 4242 4242 4242' });
    expect((await fetch(displays[0].url, { method: 'POST', body })).status).toBe(410);
    expect((await session.send('What do I owe?')).reply).toContain('120.00 USD owed');
    const { messages, waiting } = await session.read();
    expect(waiting).toEqual([]);
    expect(messages.flatMap(({ receipts = [] }) => receipts)).toMatchObject([
      { status: 'pending' },
      { status: 'not_done', text: expect.stringContaining('was cancelled') },
    ]);
  },
);
