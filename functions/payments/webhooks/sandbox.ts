import { defineWebhook } from 'surehand';
import { describeFailure } from '../declines.js';
import type { ChargeStatus } from '../gateways/gateway.js';
import { findBehaviour, readCardNumber, toOutcome } from '../gateways/sandbox-cards.js';
import { advance, sandboxCharges, type SandboxCharge } from '../gateways/sandbox-gateway.js';
import { showEnded, showForm, showNotFound } from './sandbox-pages.js';

type Attempt = ChargeStatus | { problem: string };

// The sandbox's hosted page. It shows and changes only the sandbox's books, and never the ledger.
export default defineWebhook({
  name: 'sandbox',
  // It is public, so it learns only whether there is a key.
  cloud: { firestore: 'write', secretFlags: ['STRIPE_SECRET_KEY'] },
  async handle(request, context) {
    // Under Firebase, or in one server, all functions have the same variables.
    if (process.env.HAS_STRIPE_SECRET_KEY || process.env.STRIPE_SECRET_KEY) {
      return new Response('The sandbox is closed, since Stripe is configured.', { status: 404 });
    }
    const reference = new URL(request.url).searchParams.get('payment') ?? '';
    const found = await sandboxCharges.get(reference);
    if (!found || !hasPage(found.data)) return showNotFound();

    const charge = found.data;
    let { outcome } = charge;
    if (outcome.status === 'waiting') {
      const isExpired = outcome.until <= new Date();
      if (!isExpired && request.method !== 'POST') return showForm(charge);
      const attempt: Attempt = isExpired
        ? { status: 'failed', reason: 'expired' }
        : readAttempt(charge, new URLSearchParams(await request.text()));
      if ('problem' in attempt) return showForm(charge, attempt.problem);
      outcome = await advance(reference, ['waiting'], attempt);
    }
    if (charge.ticket) {
      // The payment stands without this, and the agent's timer will find it.
      await context
        .wake(charge.ticket)
        .catch((error: unknown) => context.log.warn('The agent could not be woken', { error }));
    }
    return showEnded(charge, outcome);
  },
});

function hasPage({ behaviour, outcome }: SandboxCharge): boolean {
  return ['link', 'authentication_required'].includes(behaviour) && outcome.status !== 'pending';
}

/** A problem leaves the link open, for another card. */
function readAttempt({ behaviour }: SandboxCharge, form: URLSearchParams): Attempt {
  if (behaviour !== 'link') {
    return toOutcome(form.get('answer') === 'fail' ? behaviour : 'succeed');
  }
  const card = readCardNumber(form.get('card') ?? '');
  if (!card) return { problem: 'That is not a valid card number.' };
  const typed = findBehaviour(card);
  // The payer is here, so their bank's challenge counts as answered.
  const outcome = toOutcome(typed === 'authentication_required' ? 'succeed' : typed);
  return outcome.status === 'failed' ? { problem: describeFailure(outcome.reason) } : outcome;
}
