import { setTimeout as sleep } from 'node:timers/promises';
import { startGeminiServer, type GeminiServer } from '../../shared/testing/gemini-server.js';

const THINKING_MS = 200;

/** Pays or looks groups up as the message says. It refuses any history that Gemini would. */
export function startLoadModel(): Promise<GeminiServer> {
  return startGeminiServer(async ({ body }) => {
    await sleep(THINKING_MS);
    const text = body.contents.at(-1)?.parts?.[0]?.text ?? '';
    const [, amount, billingId, creditCardNumber, cvv] =
      /Pay \$(\S+) on (\S+) with (\S+).*(<CVV_\d+>)/.exec(text) ?? [];
    if (amount) {
      const authorize = { name: 'processAuthorization', args: { billingId } };
      const pay = {
        name: 'processPayment',
        args: { amount, creditCardNumber, expiryDate: '12/39', cvv },
      };
      return { parts: [{ functionCall: authorize }, { functionCall: pay }] };
    }
    return {
      parts: [
        text.startsWith('Find')
          ? { functionCall: { name: 'listGroups', args: { name: ['river'] } } }
          : { text: 'OK.' },
      ],
    };
  });
}
