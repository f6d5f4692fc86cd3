import { formatMoney } from 'surehand';
import type { ChargeStatus } from '../gateways/gateway.js';
import type { SandboxCharge } from '../gateways/sandbox-gateway.js';
import { english } from '../wording/english.js';
import { showPage } from './page.js';

const SANDBOX = 'Sandbox: no money moves.';

const CARD_FORM = `<form method="post">
<label for="card">Card number</label>
<input id="card" name="card" inputmode="numeric" autocomplete="off" required autofocus>
<button type="submit">Pay</button>
</form>`;

const CHALLENGE_FORM = `<form method="post">
<button type="submit" name="answer" value="pass">Confirm the payment</button>
<button type="submit" name="answer" value="fail">Fail the check</button>
</form>`;

export function showForm(
  { behaviour, amount, description }: SandboxCharge,
  alert?: string,
): Response {
  if (behaviour !== 'link') {
    const title = `Confirm ${formatMoney(amount)}`;
    const text = "This page stands in for your bank's check.";
    return showPage({ title, text, formHtml: CHALLENGE_FORM, footer: SANDBOX });
  }
  return showPage({
    title: `Pay ${formatMoney(amount)}`,
    text: description ?? '',
    alert,
    formHtml: CARD_FORM,
    footer: `${SANDBOX} Do not enter a real card. Try 4242 4242 4242 4242.`,
  });
}

export function showEnded({ amount }: SandboxCharge, outcome: ChargeStatus): Response {
  if (outcome.status !== 'failed') {
    const text = 'You can close this page. Your receipt is in the chat.';
    return showPage({ title: `Paid ${formatMoney(amount)}`, text, footer: SANDBOX });
  }
  const why = english.paymentFailures[outcome.reason];
  const text = `${why} Nothing was charged through this link. Ask in the chat if you still want to pay.`;
  return showPage({ title: 'This link is closed', text, footer: SANDBOX }, 410);
}

export function showNotFound(): Response {
  return showPage({ title: 'There is no such link', text: 'Ask in the chat for a new one.' }, 404);
}
