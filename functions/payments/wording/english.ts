import type { Wording } from './wording.js';

// A stored approval is compared with its summary, so a reworded summary is asked again.
export const english: Wording = {
  card: ({ brand, lastFour }) => `${brand} ending ${lastFour}`,
  sandboxSummary: '(Sandbox: no money moves.)',
  payment: {
    summary: ({ amount, card, account }) => `Charge ${amount} to ${card} for account ${account}?`,
    repeatWarning: 'The same amount was recently paid to this account.',
    paid: ({ amount, card, account }) => `Paid ${amount} with ${card} for account ${account}.`,
    failed: ({ amount, card, account }) =>
      `The payment of ${amount} with ${card} for account ${account} did not go through.`,
    challenged: ({ amount, card, account }) =>
      `The payment of ${amount} with ${card} for account ${account} is waiting for you to confirm it with your bank.`,
    unknown: ({ amount, card, account }) =>
      `It is not known yet whether the payment of ${amount} with ${card} for account ${account} went through. Please ask about it before you pay again.`,
    bankLabel: 'Confirm with your bank',
    nothingCharged: 'Nothing was charged.',
    sandbox: 'Sandbox payment: no money moved.',
  },
  paymentFailures: {
    generic_decline: 'The card was declined.',
    insufficient_funds: 'The card was declined for insufficient funds.',
    expired_card: 'The card has expired.',
    incorrect_cvc: 'The security code is wrong.',
    authentication_required:
      "The card's bank asked the cardholder to authenticate, and that did not succeed.",
    abandoned: 'The payment was interrupted, and has been cancelled.',
    cancelled: 'It was cancelled at your request.',
    card_number_refused: 'Card numbers cannot be taken in the chat.',
    expired: 'Its link has expired.',
    replaced: 'Its link was closed, and replaced by a newer payment.',
    payment_method_spent: 'That entry of the card has been used already.',
    gateway_refused: 'The payment service refused the request.',
  },
  link: {
    label: ({ amount }) => `Pay ${amount}`,
    ready: ({ amount, account }) =>
      `The link to pay ${amount} for account ${account} is ready, and waits for your payment.`,
    notReady: ({ amount, account }) =>
      `The link to pay ${amount} for account ${account} is not ready yet.`,
    paid: ({ amount, account }) => `Paid ${amount} by link for account ${account}.`,
    expired: ({ amount, account }) =>
      `The link to pay ${amount} for account ${account} has expired. Nothing was charged.`,
    replaced: ({ amount, account }) =>
      `The link to pay ${amount} for account ${account} was closed, and replaced by a newer payment.`,
    cancelled: ({ amount, account }) =>
      `The link to pay ${amount} for account ${account} was cancelled at your request. Nothing was charged.`,
    failed: ({ amount, account }) =>
      `The link to pay ${amount} for account ${account} could not be made.`,
  },
  refund: {
    summary: ({ amount, paid, how, account, day }) =>
      `Refund ${amount} of the ${paid} paid ${how} for account ${account} on ${day} (UTC)?`,
    withCard: ({ card }) => `with ${card}`,
    byLink: 'by link',
    toCard: ({ card }) => `to ${card}`,
    toLinkCard: 'to the card that paid by link',
    refunded: ({ amount, to, account }) => `Refunded ${amount} ${to} for account ${account}.`,
    failed: ({ amount, to, account }) =>
      `The refund of ${amount} ${to} for account ${account} did not go through.`,
    underWay: ({ amount, to, account }) =>
      `The refund of ${amount} ${to} for account ${account} is on its way.`,
    nothingRefunded: 'Nothing was refunded.',
    sandbox: 'Sandbox refund: no money moved.',
  },
  join: {
    summary: ({ group, amount, account }) =>
      `Join ${group}, and add its dues of ${amount} to account ${account}?`,
    joined: ({ group, amount, account }) =>
      `You have joined ${group}. Its dues of ${amount} were added to account ${account}.`,
  },
  verification: {
    subject: 'Your code',
    body: ({ code, minutes }) =>
      `Your code is ${code}. It works once, for ${minutes} minutes, in the chat where you asked for it. Give it to nobody else. If you did not ask for it, ignore this email.`,
    sent: ({ email }) => `If ${email} belongs to a member, a code is on its way there.`,
    verified: 'You are verified for this conversation.',
  },
  refundFailures: {
    refused: 'The payment service refused it.',
    not_delivered: 'The money could not be returned to the card.',
  },
};
