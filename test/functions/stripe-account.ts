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

export type Answer = [status: number, body: object];

export function refuse(code, message = code, status = 400, type = 'invalid_request_error'): Answer {
  return [status, { error: { type, code, message } }];
}

const now = () => Math.floor(Date.now() / 1000);
const metadataOf = (form) => ({ ticket: form['metadata[ticket]'] });

/** What one Stripe account holds, the API's steps on it, and what a payer can do on Stripe's pages. */
export function createStripeAccount() {
  const methods = new Map<string, string[]>(Object.entries(TEST_METHODS));
  // Stripe's test ids stand for a new PaymentMethod each time, so only the others are here.
  const entered = new Map<string, { customer?: string; spent?: boolean }>();
  const objects = new Map();
  const account = {
    url: '',
    rawCards: false,
    /** The amount of each charge. */
    charges: [] as number[],
    /** Refunds, oldest first. A test changes their `status`, as a bank would. */
    refunds: [],
    /** The status that a new refund has. */
    refundStatus: 'succeeded',
    /** PaymentIntents, Checkout Sessions, Refunds and Customers, by id. */
    objects,
    /** As Stripe's card form does. With a `customer`, the card is saved. */
    enterCard(number, customer?) {
      const id = `pm_${methods.size}`;
      methods.set(id, Object.values(TEST_METHODS).find(([known]) => known === number) ?? [number]);
      entered.set(id, { customer });
      return id;
    },
    /** Pays, or answers a challenge, for as long as Stripe would allow it. */
    visit(url, passes = true) {
      const object = objects.get(url.split('/').at(-1));
      if (object.status === 'open' && object.expires_at > now()) {
        const [, { id }] = add('pi', { amount: object.amount, status: 'succeeded' });
        const paid = { status: 'complete', payment_status: 'paid', payment_intent: id };
        Object.assign(object, { ...paid, url: null });
      } else if (object.status.startsWith('requires_')) {
        const last_payment_error = { code: 'payment_intent_authentication_failure' };
        const failed = { status: 'requires_payment_method', last_payment_error };
        Object.assign(object, passes ? { status: 'succeeded' } : failed);
      } else return;
      if (passes) account.charges.push(object.amount);
    },
  };

  function add(prefix, fields): Answer {
    const id = `${prefix}_${objects.size}`;
    objects.set(id, { id, created: now(), url: `${account.url}/pages/${id}`, ...fields });
    return [200, objects.get(id)];
  }

  function checkPrice(amount, currency) {
    if (!/^\d{1,8}$/.test(amount)) return refuse('parameter_invalid_integer');
    if (Number(amount) < 50)
      return [
        400,
        { error: { type: 'invalid_request_error', code: 'amount_too_small', param: 'amount' } },
      ];
    if (!/^[a-z]{3}$/.test(currency ?? '')) return refuse('parameter_missing');
  }

  function checkMethod(id, customer) {
    if (!methods.has(id)) return refuse('resource_missing');
    const method = entered.get(id) ?? {};
    if (method.customer !== customer) return refuse(undefined, 'It belongs to a Customer.');
    if (method.spent) return refuse(undefined, 'The provided PaymentMethod was previously used.');
  }

  const steps = {
    describe(_form, id): Answer {
      const [number] = methods.get(id) ?? [];
      if (!number) return refuse('resource_missing', 'No such PaymentMethod', 404);
      const customer = entered.get(id)?.customer ?? null;
      return [200, { id, customer, card: { brand: 'visa', last4: number.slice(-4) } }];
    },
    method(form): Answer {
      if (form['card[token]'] === 'tok_visa')
        return [200, { id: account.enterCard(TEST_METHODS.pm_card_visa[0]) }];
      if (!account.rawCards) return refuse(undefined, 'Raw card data is not enabled.', 402);
      return [200, { id: account.enterCard(form['card[number]']) }];
    },
    addCustomer({ payment_method }): Answer {
      if (!entered.has(payment_method)) return refuse('resource_missing');
      const answer = add('cus', {});
      entered.get(payment_method).customer = answer[1].id;
      return answer;
    },
    deleteCustomer: (_form, id): Answer => [200, Object.assign(objects.get(id), { deleted: true })],
    create(form): Answer {
      const { amount, currency, payment_method, customer } = form;
      const fields = {
        amount: Number(amount),
        payment_method,
        customer,
        metadata: metadataOf(form),
      };
      return (
        checkPrice(amount, currency) ??
        checkMethod(payment_method, customer) ??
        add('pi', { ...fields, status: 'requires_confirmation' })
      );
    },
    link(form): Answer {
      const amount = form['line_items[0][price_data][unit_amount]'];
      const expires_at = Number(form.expires_at);
      if (form.mode !== 'payment' || !form.success_url) return refuse('parameter_missing');
      if (!(expires_at >= now() + 1800 && expires_at <= now() + 86_400))
        return refuse('expires_at');
      const fields = { amount: Number(amount), expires_at, metadata: metadataOf(form) };
      return (
        checkPrice(amount, form['line_items[0][price_data][currency]']) ??
        add('cs', { ...fields, status: 'open', payment_status: 'unpaid', payment_intent: null })
      );
    },
    retrieve: (_form, id): Answer => [200, objects.get(id)],
    confirm(form, id): Answer {
      const intent = objects.get(id);
      if (intent.status !== 'requires_confirmation')
        return refuse('payment_intent_unexpected_state');
      const refusal = checkMethod(intent.payment_method, intent.customer);
      if (refusal) return refusal;
      const method = entered.get(intent.payment_method);
      if (method) method.spent = !method.customer;
      const [, code, decline_code] = methods.get(intent.payment_method) ?? [];
      if (code === 'authentication_required' && form.error_on_requires_action !== 'true') {
        const next_action = form.return_url ? { redirect_to_url: { url: intent.url } } : {};
        return [200, Object.assign(intent, { status: 'requires_action', next_action })];
      }
      if (code) {
        const error = { type: 'card_error', code, decline_code, message: 'Declined.' };
        Object.assign(intent, { status: 'requires_payment_method', last_payment_error: error });
        return [402, { error }];
      }
      account.charges.push(intent.amount);
      return [200, Object.assign(intent, { status: 'succeeded' })];
    },
    cancel(_form, id): Answer {
      const intent = objects.get(id);
      if (!intent.status.startsWith('requires_')) return refuse('payment_intent_unexpected_state');
      return [200, Object.assign(intent, { status: 'canceled' })];
    },
    refund(form): Answer {
      const { payment_intent } = form;
      const intent = payment_intent?.startsWith('pi_') && objects.get(payment_intent);
      if (!intent) return refuse('resource_missing', 'No such payment_intent');
      if (intent.status !== 'succeeded') return refuse(undefined, 'It has no successful charge.');
      const left = account.refunds
        .filter((each) => each.payment_intent === payment_intent)
        .filter(({ status }) => status !== 'failed' && status !== 'canceled')
        .reduce((rest, { amount }) => rest - amount, intent.amount);
      if (left === 0) return refuse('charge_already_refunded');
      if (!/^[1-9]\d*$/.test(form.amount ?? '1')) return refuse('parameter_invalid_integer');
      const amount = Number(form.amount ?? left);
      if (amount > left) return refuse(undefined, 'It is greater than the unrefunded amount.');
      const metadata = { ...metadataOf(form), refundId: form['metadata[refundId]'] };
      const answer = add('re', { amount, payment_intent, metadata, status: account.refundStatus });
      account.refunds.push(answer[1]);
      return answer;
    },
    listRefunds({ payment_intent, limit = 10, starting_after }): Answer {
      const all = account.refunds
        .filter((each) => each.payment_intent === payment_intent)
        .reverse();
      const rest = all.slice(all.findIndex(({ id }) => id === starting_after) + 1);
      const page = { data: rest.slice(0, limit), has_more: rest.length > limit };
      return [200, { object: 'list', url: '/v1/refunds', ...page }];
    },
    expire(_form, id): Answer {
      const session = objects.get(id);
      if (session.status !== 'open') return refuse(undefined, 'Only an open session can expire.');
      return [200, Object.assign(session, { status: 'expired', url: null })];
    },
  };
  return { account, steps };
}
