import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const SECRET_KEY = 'sk_test_loopback';
export const READ_KEY = 'rk_test_loopback';

/** By PaymentMethod id: the card's number, and the `code` and `decline_code` that it fails with. */
export const TEST_METHODS = {
  pm_card_visa: ['4242424242424242'],
  pm_card_visa_chargeDeclined: ['4000000000000002', 'card_declined', 'generic_decline'],
  pm_card_visa_chargeDeclinedInsufficientFunds: [
    '4000000000009995',
    'card_declined',
    'insufficient_funds',
  ],
  pm_card_visa_chargeDeclinedLostCard: ['4000000000009987', 'card_declined', 'lost_card'],
  pm_card_chargeDeclinedExpiredCard: ['4000000000000069', 'expired_card'],
  pm_card_chargeDeclinedIncorrectCvc: ['4000000000000127', 'incorrect_cvc'],
  pm_card_authenticationRequired: ['4000002760003184', 'authentication_required'],
};

const PARAMETERS = {
  method: /^(type|card\[(number|exp_month|exp_year|cvc)\])$/,
  create: /^(amount|currency|payment_method|allowed_payment_method_types\[\d+\]|metadata\[\w+\])$/,
  confirm: /^error_on_requires_action$/,
};

type Answer = [status: number, body: object];
type Fault = { step: string; when: 'before' | 'after'; how: '500' | 'drop' };

function refuse(code, message = code, status = 400, type = 'invalid_request_error'): Answer {
  return [status, { error: { type, code, message } }];
}

/** The part of Stripe that the gateway uses, on loopback. A `fault` lasts until it is unset. */
export async function startStripeServer() {
  const methods = new Map<string, string[]>(Object.entries(TEST_METHODS));
  const intents = new Map();
  const replies = new Map<string, { request: string; answer: Answer }>();
  const stripe = {
    url: '',
    rawCards: false,
    fault: undefined as Fault | undefined,
    /** The amount of each charge. */
    charges: [] as number[],
    close() {
      server.closeAllConnections();
      server.close();
    },
  };

  const steps = {
    describe(_form, id): Answer {
      const [number] = methods.get(id) ?? [];
      if (!number) return refuse('resource_missing', 'No such PaymentMethod', 404);
      return [200, { id, card: { brand: 'visa', last4: number.slice(-4) } }];
    },
    method(form): Answer {
      if (!stripe.rawCards) return refuse(undefined, 'Raw card data is not enabled.', 402);
      const number = form['card[number]'];
      const id = `pm_${methods.size}`;
      methods.set(id, Object.values(TEST_METHODS).find(([known]) => known === number) ?? [number]);
      return [200, { id }];
    },
    create({ amount, currency, payment_method }): Answer {
      if (!/^\d{1,8}$/.test(amount)) return refuse('parameter_invalid_integer');
      if (Number(amount) < 50) return refuse('amount_too_small');
      if (!/^[a-z]{3}$/.test(currency ?? '')) return refuse('parameter_missing');
      if (!methods.has(payment_method)) return refuse('resource_missing');
      const id = `pi_${intents.size}`;
      intents.set(id, {
        id,
        amount: Number(amount),
        payment_method,
        status: 'requires_confirmation',
      });
      return [200, intents.get(id)];
    },
    retrieve: (_form, id): Answer => [200, intents.get(id)],
    confirm(form, id): Answer {
      const intent = intents.get(id);
      if (intent.status !== 'requires_confirmation')
        return refuse('payment_intent_unexpected_state');
      const [, code, decline_code] = methods.get(intent.payment_method) ?? [];
      if (code === 'authentication_required' && form.error_on_requires_action !== 'true') {
        return [200, Object.assign(intent, { status: 'requires_action' })];
      }
      if (code) {
        const error = { type: 'card_error', code, decline_code, message: 'Declined.' };
        Object.assign(intent, { status: 'requires_payment_method', last_payment_error: error });
        return [402, { error }];
      }
      stripe.charges.push(intent.amount);
      return [200, Object.assign(intent, { status: 'succeeded' })];
    },
    cancel(_form, id): Answer {
      const intent = intents.get(id);
      if (!intent.status.startsWith('requires_')) return refuse('payment_intent_unexpected_state');
      return [200, Object.assign(intent, { status: 'canceled' })];
    },
  };

  function perform(step, id, form): Answer {
    const names = Object.keys(form);
    if (names.some((name) => name.startsWith('payment_method_types'))) {
      return refuse('payment_method_types_no_longer_supported');
    }
    if (names.some((name) => !PARAMETERS[step]?.test(name))) return refuse('parameter_unknown');
    if (id && step !== 'describe' && !intents.has(id)) return refuse('resource_missing', id, 404);
    return structuredClone(steps[step](form, id));
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    const { method, url = '', headers } = request;
    const [, , resource, id, action] = url.split('/');
    const step = {
      'GET payment_methods': 'describe',
      'POST payment_methods': 'method',
      'GET payment_intents': 'retrieve',
      'POST payment_intents': action ?? 'create',
    }[`${method} ${resource}`];
    const fault = stripe.fault?.step === step ? stripe.fault : undefined;

    function answer(): Answer {
      const apiKey = headers.authorization?.replace('Bearer ', '');
      if (apiKey !== SECRET_KEY && apiKey !== READ_KEY) return refuse(undefined, 'Bad key', 401);
      if (!step || !(step in steps)) return refuse(undefined, 'Unknown URL', 404);
      if (method === 'GET') return perform(step, id, {});
      if (apiKey === READ_KEY) return refuse(undefined, 'This key only reads', 403);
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
    const [status, json] = fault ? refuse(undefined, 'Broken', 500, 'api_error') : answer();
    response.writeHead(status, {
      'content-type': 'application/json',
      'stripe-should-retry': 'false',
    });
    response.end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stripe.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return stripe;
}
