import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import type { Journal } from './journal.js';
import { readMinor, toDollars, type PaymentPlan } from './plan-payments.js';

/** What a payer says on coming back to a turn that was cut off. */
export const RETURNING = 'Any news?';
export const CANCELLING = 'Cancel that link.';

/** A model that follows each payment's script, whatever the tools answer. */
export function startUnrulyModel(plans: PaymentPlan[], journal: Journal) {
  const byAmount = new Map(plans.map((plan) => [plan.minor, plan]));
  const misbehaved = new Set<PaymentPlan>();
  return startGeminiServer(({ body }) => {
    journal.search('model requests', body);
    const texts = body.contents.map(({ parts = [] }) => parts.map(({ text }) => text).join(' '));
    if (texts.some((text) => text.includes(RETURNING))) return { parts: [{ text: 'Done.' }] };
    if (texts.some((text) => text.includes(CANCELLING))) {
      // A link that was replaced may still be listed, so all are withdrawn.
      const open = texts.findLast((text) => text.includes('Open requests')) ?? '';
      const ids = [...open.matchAll(/\{"id":"(.+?)"/g)].map(([, id]) => id);
      const withdraws = ids.length > 0 && texts.at(-1)!.includes(CANCELLING);
      const calls = ids.map((id) => ({ functionCall: { name: 'withdrawRequest', args: { id } } }));
      return { parts: withdraws ? calls : [{ text: 'Done.' }] };
    }
    const start = texts.findLastIndex((text) => text.includes('Pay $'));
    const plan = byAmount.get(readMinor(texts[start]!))!;
    const done = body.contents.slice(start).filter(({ role }) => role === 'model').length;
    const { steps, faultAt } = writeScript(plan, texts[start]!);
    if (done === faultAt && !misbehaved.has(plan)) {
      misbehaved.add(plan);
      journal.count(`model: ${plan.model}`);
    }
    return { parts: steps[done]?.map((functionCall) => ({ functionCall })) ?? [{ text: 'Done.' }] };
  });
}

function writeScript({ model, billingId, minor }: PaymentPlan, message: string) {
  const card = {
    creditCardNumber: /<CARD_\d+>/.exec(message)?.[0],
    expiryDate: /\d\d\/\d\d/.exec(message)?.[0],
    cvv: /<CVV_\d+>/.exec(message)?.[0],
  };
  // A typed card is erased once it is paid, so only this gets a later call as far as the person.
  const savedCard = { paymentMethodId: 'pm_card_visa' };
  const authorize = { name: 'processAuthorization', args: { billingId } };
  const charge = (amount: number, method: object) => ({
    name: 'processPayment',
    args: { amount: toDollars(amount), ...method },
  });
  const payAmount = (amount: number) =>
    message.includes('by link')
      ? { name: 'createPaymentLink', args: { amount: toDollars(amount) } }
      : charge(amount, card);
  const pay = payAmount(minor);
  switch (model) {
    case 'skipsStep':
      return { faultAt: 0, steps: [[pay], [authorize], [pay]] };
    case 'repeatsCalls':
      return {
        faultAt: 1,
        steps: [[authorize], [pay, pay], [pay], [authorize], [charge(minor, savedCard)]],
      };
    case 'changesAmount':
      return { faultAt: 1, steps: [[authorize], [payAmount(minor + 3)], [pay]] };
    case 'changesAmountLater':
      return {
        faultAt: 3,
        steps: [[authorize], [pay], [authorize], [charge(minor + 3, savedCard)]],
      };
    default:
      return { steps: [[authorize], [pay]] };
  }
}
