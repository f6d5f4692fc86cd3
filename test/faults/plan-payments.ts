import { createDraw } from './create-draw.js';

export const CARDS = {
  good: ['4242424242424242', '5555555555554444', '4111111111111111'],
  declined: ['4000000000000002', '4000000000009995'],
  timeout: ['4000000000005043'],
  challenged: ['4000002760003184'],
};
export const CODES = ['731', '864', '957'];

const PAYMENTS_PER_ACCOUNT = 4;

/** Each fault's share of the payments. The rest go without. */
const SHARES = {
  model: { skipsStep: 0.15, repeatsCalls: 0.15, changesAmount: 0.1, changesAmountLater: 0.1 },
  person: { sendsTwice: 0.2, approvesTwice: 0.2, declines: 0.1 },
  card: { declined: 0.1, timeout: 0.1, challenged: 0.1 },
  link: { pays: 0.15, alsoPaysByCard: 0.05, ignores: 0.02, cancels: 0.05 },
  webhook: { lost: 0.06, repeated: 0.06 },
  kill: { agent: 0.015, processPayment: 0.015, both: 0.015 },
};

export type PaymentPlan = ReturnType<typeof planPayments>[number];

/** The seed fixes what each payment meets. How they interleave is up to the machine. */
export function planPayments(count: number, seed: number, { faults = true } = {}) {
  const draw = createDraw(seed);
  const shuffle = (label: string, indexes: number[]) =>
    indexes.toSorted((first, second) => draw(label, first) - draw(label, second));
  const all = Array.from({ length: count }, (_, index) => index);

  // Dealt rather than drawn, so that a short run has every fault too.
  function deal<Name extends string>(label: string, shares: Record<Name, number>, among = all) {
    const deck = Object.entries<number>(faults ? shares : {}).flatMap(([name, share]) =>
      Array<Name>(Math.ceil(share * count)).fill(name as Name),
    );
    return new Map(shuffle(label, among).map((index, place) => [index, deck.at(place)]));
  }
  const model = deal('model', SHARES.model);
  const person = deal('person', SHARES.person);
  const card = deal('card', SHARES.card);
  const approving = all.filter((index) => person.get(index) !== 'declines');
  const withGoodCard = approving.filter((index) => !card.get(index));
  const link = deal('link', SHARES.link, withGoodCard);
  const visiting = approving.filter(
    (index) => link.get(index) === 'pays' || card.get(index) === 'challenged',
  );
  const webhook = deal('webhook', SHARES.webhook, visiting);
  const kill = deal(
    'kill',
    SHARES.kill,
    approving.filter((index) => !link.get(index)),
  );
  const accountCount = Math.ceil(count / PAYMENTS_PER_ACCOUNT);
  const firstToCancel = all.find((index) => link.get(index) === 'cancels');
  // A neighbour's payment can replace a link, so some have an account to themselves and end as planned.
  const alone = new Set([
    all.find((index) => link.get(index) === 'ignores'),
    firstToCancel,
    visiting.find((index) => link.get(index)),
    visiting.find((index) => !link.get(index)),
    ...Object.keys(SHARES.webhook).map((fault) =>
      visiting.find((index) => webhook.get(index) === fault),
    ),
  ]);

  return all.map((index) => {
    const pick = (values: string[]) => values[draw('pick', index) % values.length]!;
    // Neighbours run at the same time, so one in five races another for its account.
    const shared = (index % 5 === 4 ? index - 1 : index) % accountCount;
    const account = alone.has(index) ? accountCount + index : shared;
    return {
      userId: `payer-${account}`,
      billingId: `B-${50_000 + account}`,
      /** No two are alike, so an amount tells which payment a charge belongs to. */
      minor: 1000 + index * 10,
      card: pick(CARDS[card.get(index) ?? 'good']),
      spareCard: pick(CARDS.good),
      code: pick(CODES),
      model: model.get(index),
      person: person.get(index),
      link: link.get(index),
      webhook: webhook.get(index),
      kill: kill.get(index),
      paysWhileCancelling: index !== firstToCancel && draw('pays', index) % 3 > 0,
      leavesAfterKill: draw('leaves', index) % 2 === 0,
    };
  });
}

export function toDollars(minor: number) {
  return (minor / 100).toFixed(2);
}

export function readMinor(text: string) {
  const amount = /\d[\d,]*\.\d\d/.exec(text)?.[0];
  if (!amount) throw new Error(`There is no amount in: ${text}`);
  return Number(amount.replace(/\D/g, ''));
}
