import { defineWebhook } from 'surehand';
import * as z from 'zod';
import { isLocal } from './is-local.js';

const email = z.object({ to: z.string(), subject: z.string(), text: z.string() });
const headers = { 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };

// In memory, so that no code is stored.
let newestFirst: string[] = [];

// It stands in for every member's inbox, so it is open only on a developer's machine.
export default defineWebhook({
  name: 'mailbox',
  async handle(request) {
    if (!isLocal()) return new Response('The sandbox mailbox is closed.', { status: 404 });
    if (request.method === 'POST') {
      const { data } = email.safeParse(await request.json().catch(() => undefined));
      if (!data) return new Response('An email needs to, subject and text.', { status: 400 });
      const shown = `To: ${data.to}\nSubject: ${data.subject}\n\n${data.text}`;
      newestFirst = [shown, ...newestFirst].slice(0, 20);
      return new Response(null, { status: 204 });
    }
    const heading = 'Sandbox mailbox, newest first. Nothing here was really sent.';
    return new Response([heading, ...newestFirst].join('\n\n-----\n\n'), { headers });
  },
});
