import type Stripe from 'stripe';
import { defineWebhook, type Log } from 'surehand';
import { showPage } from './page.js';

// An event is only a hint. A payment's `recover`, or a refund's `find`, asks Stripe itself.
export default defineWebhook({
  name: 'stripe',
  cloud: { optionalSecrets: ['STRIPE_WEBHOOK_SECRET'] },
  async handle(request, context) {
    // Stripe sends the payer here afterwards, whether or not they paid.
    if (request.method !== 'POST') {
      return showPage({
        title: 'Back to your chat',
        text: 'You can close this page. The chat will tell you how the payment ended.',
      });
    }
    const event = await readEvent(request, context.log);
    if (!event) return new Response('The signature could not be verified.', { status: 400 });
    const object = event.data?.object as { metadata?: Stripe.Metadata | null } | undefined;
    const ticket = object?.metadata?.ticket;
    if (ticket) await context.wake(ticket);
    return Response.json({ received: true });
  },
});

async function readEvent(request: Request, log: Log): Promise<Stripe.Event | undefined> {
  const secret = process.env.STRIPE_WEBHOOK_SECRET;
  if (!secret) {
    log.warn('An event was refused, since STRIPE_WEBHOOK_SECRET is not set');
    return undefined;
  }
  const { default: Client } = await import('stripe');
  const body = Buffer.from(await request.arrayBuffer());
  const signature = request.headers.get('stripe-signature') ?? '';
  try {
    return await Client.webhooks.constructEventAsync(body, signature, secret);
  } catch {
    log.warn('An event was refused, since its signature does not match STRIPE_WEBHOOK_SECRET');
    return undefined;
  }
}
