import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { createStripeAccount, refuse, type Answer } from './stripe-account.js';

export { TEST_METHODS } from './stripe-account.js';

export const SECRET_KEY = 'sk_test_loopback';
export const READ_KEY = 'rk_test_loopback';

const PARAMETERS = {
  method: /^(type|card\[(number|exp_month|exp_year|cvc|token)\])$/,
  addCustomer: /^(description|payment_method)$/,
  create:
    /^(amount|currency|customer|payment_method|allowed_payment_method_types\[\d+\]|metadata\[\w+\])$/,
  confirm: /^(error_on_requires_action|return_url)$/,
  refund: /^(payment_intent|amount|reason|metadata\[\w+\])$/,
  listRefunds: /^(payment_intent|limit|starting_after)$/,
  link: /^(mode|success_url|expires_at|client_reference_id|(line_items|managed_payments|metadata|payment_intent_data|allowed_payment_method_types)\[.+)$/,
};

type Fault = {
  step: string;
  when: 'before' | 'after';
  how: '401' | '403' | '429' | '500' | 'drop';
};

/** The part of Stripe that the gateway uses, on loopback. A `fault` lasts until it is unset. */
export async function startStripeServer() {
  const { account, steps } = createStripeAccount();
  const replies = new Map<string, { request: string; answer: Answer }>();
  const stripe = Object.assign(account, {
    fault: undefined as Fault | undefined,
    /** As Stripe does after 24 hours. */
    forgetKeys: () => replies.clear(),
    close() {
      server.closeAllConnections();
      server.close();
    },
  });

  function perform(step, id, form): Answer {
    const names = Object.keys(form);
    if (names.some((name) => name.startsWith('payment_method_types'))) {
      return refuse('payment_method_types_no_longer_supported');
    }
    if (names.some((name) => !PARAMETERS[step]?.test(name))) return refuse('parameter_unknown');
    // As an account does that has Managed Payments on.
    if (step === 'link' && form['managed_payments[enabled]'] !== 'false') return refuse('managed');
    if (id && step !== 'describe' && !account.objects.has(id))
      return refuse('resource_missing', id, 404);
    return structuredClone(steps[step](form, id));
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { method, url = '', headers } = request;
    const [path, query] = url.split('?');
    const [, , resource, id, action] = path.replace('/checkout/', '/').split('/');
    const step = {
      'GET payment_methods': 'describe',
      'POST payment_methods': 'method',
      'GET payment_intents': 'retrieve',
      'POST payment_intents': action ?? 'create',
      'GET sessions': 'retrieve',
      'POST sessions': action ?? 'link',
      'POST customers': 'addCustomer',
      'DELETE customers': 'deleteCustomer',
      'GET refunds': 'listRefunds',
      'POST refunds': 'refund',
    }[`${method} ${resource}`];
    const fault = stripe.fault?.step === step ? stripe.fault : undefined;

    function answer(): Answer {
      const apiKey = headers.authorization?.replace('Bearer ', '');
      if (apiKey !== SECRET_KEY && apiKey !== READ_KEY) return refuse(undefined, 'Bad key', 401);
      if (!step || !(step in steps)) return refuse(undefined, 'Unknown URL', 404);
      if (method === 'GET')
        return perform(step, id, Object.fromEntries(new URLSearchParams(query)));
      if (apiKey === READ_KEY) return refuse(undefined, 'This key only reads', 403);
      if (method === 'DELETE') return perform(step, id, {});
      if (headers['content-type'] !== 'application/x-www-form-urlencoded') {
        return refuse(undefined, 'Not a form');
      }
      const key = headers['idempotency-key'] as string | undefined;
      const earlier = key && replies.get(key);
      if (earlier) {
        if (earlier.request !== url + body)
          return refuse(undefined, 'Key reused', 400, 'idempotency_error');
        response.setHeader('Idempotent-Replayed', 'true');
        return earlier.answer;
      }
      const fresh = perform(step, id, Object.fromEntries(new URLSearchParams(body)));
      if (key) replies.set(key, { request: url + body, answer: fresh });
      return fresh;
    }

    if (fault?.when === 'after') answer();
    if (fault?.how === 'drop') return void request.socket.destroy();
    const [status, json] = fault
      ? refuse('broken', 'Broken', Number(fault.how), 'api_error')
      : answer();
    response.writeHead(status, {
      'content-type': 'application/json',
      'request-id': 'req_loopback',
      'stripe-should-retry': 'false',
    });
    response.end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stripe.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return stripe;
}
