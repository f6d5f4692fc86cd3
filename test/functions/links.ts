import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished, vi } from 'vitest';
import { commit } from 'surehand/store';
import { callTool, useTestStore } from 'surehand/testing';
import createPaymentLink from '../../functions/payments/create-payment-link.js';
import { sandboxCharges } from '../../functions/payments/gateways/sandbox-gateway.js';
import processAuthorization from '../../functions/payments/process-authorization.js';
import processPayment from '../../functions/payments/process-payment.js';
import { sampleAccounts } from '../../functions/payments/sample-accounts.js';
import sandboxWebhook from '../../functions/payments/webhooks/sandbox.js';
import stripeWebhook from '../../functions/payments/webhooks/stripe.js';
import { rootLog } from '../../shared/http/log.js';
import { SECRET_KEY, startStripeServer } from './stripe-server.js';

export const VISA = '4242 4242 4242 4242';
export const wait = (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000);
export const submit = (url, form) =>
  fetch(url, { method: 'POST', body: new URLSearchParams(form) });

/** Asks a tool's `recover` or `cancel`, as the agent does. */
export const follow = (tool, route, context) =>
  tool.answer(route, { context }, { log: rootLog, signal: AbortSignal.timeout(30_000) });

async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The payment tools with both webhooks, and an agent that only notes which tickets were woken. */
export async function setUpLinks(gateway, store?) {
  vi.useFakeTimers({ toFake: ['Date'] });
  const stripe = await startStripeServer();
  onTestFinished(() => {
    stripe.close();
    vi.useRealTimers().unstubAllEnvs().restoreAllMocks();
  });
  const woken = [];
  const agentUrl = await serve(async (request, response) => {
    woken.push((await json(request)).ticket);
    response.writeHead(202).end('{}');
  });
  vi.stubEnv('SUREHAND_WAKEUPS_URL', agentUrl)
    .stubEnv('SUREHAND_WEBHOOK_URL_SANDBOX', await serve(sandboxWebhook.handler))
    .stubEnv('SUREHAND_WEBHOOK_URL_STRIPE', await serve(stripeWebhook.handler))
    .stubEnv('STRIPE_BASE_URL', stripe.url)
    .stubEnv('STRIPE_SECRET_KEY', gateway === 'stripe' ? SECRET_KEY : '');
  useTestStore(store);
  await commit(sampleAccounts());

  const prerequisites = {};
  async function authorize() {
    const { result } = await callTool(processAuthorization, { billingId: 'B-1001' });
    prerequisites.processAuthorization = result;
  }

  async function call(tool, args) {
    const key = randomUUID();
    const context = {
      userId: 'demo',
      idempotencyKey: key,
      ticket: `ticket-${key}`,
      prerequisites: { ...prerequisites },
    };
    const answer = await callTool(tool, args, context);
    return {
      ...answer,
      ticket: context.ticket,
      again: () => callTool(tool, args, { ...context, approvedSummary: answer.summary }),
      recover: () => follow(tool, 'recover', context),
      cancel: () => follow(tool, 'cancel', context),
    };
  }

  async function charged() {
    if (gateway === 'stripe') return stripe.charges;
    return (await sandboxCharges.query({ limit: 100 }))
      .filter(({ data }) => data.outcome.status === 'succeeded')
      .map(({ data }) => data.amount.minor);
  }

  await authorize();
  return {
    stripe,
    woken,
    authorize,
    charged,
    link: (amount = 49.99) => call(createPaymentLink, { amount }),
    ask: (paymentMethodId = 'pm_card_visa') =>
      call(processPayment, { amount: 20, paymentMethodId }),
    visit: async ({ display: { url } }, passes = true) =>
      gateway === 'stripe'
        ? stripe.visit(url, passes)
        : submit(url, passes ? { card: VISA } : { answer: 'fail' }),
  };
}
