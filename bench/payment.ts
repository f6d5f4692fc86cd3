import assert from 'node:assert';
import { randomUUID } from 'node:crypto';
import { interleave, PEERS, SUREHAND, type Contenders } from './contenders.js';
import { MESSAGES } from './model.js';
import { post } from './start-function.js';
import { printTable, ratio, spread } from './statistics.js';

const THINKING_MS = 800;

/** The user asks to pay, and approves. Both agents are warm. */
export async function measurePayment({ model, start }: Contenders, rounds: number): Promise<void> {
  const tool = await start('payBill');
  const ours = await start(SUREHAND, {
    SUREHAND_URL_PAY_BILL: tool.url,
    SUREHAND_URL_GET_WEATHER: tool.url,
    SUREHAND_URL_SAVE_NOTE: tool.url,
  });
  const theirs = await start(PEERS['AI SDK']);
  const send = (url: string, body: object): Promise<Record<string, unknown>> =>
    post(url, body, 'demo', { 'x-user-roles': 'payer' });
  const text = MESSAGES.payment;

  /** Gives the function that approves. */
  async function ask(name: string): Promise<() => Promise<void>> {
    if (name === SUREHAND) {
      const session = `${ours.url}/sessions/${String((await send(`${ours.url}/sessions`, {})).sessionId)}`;
      const { id } = (await send(`${session}/messages`, { text })).confirmation as { id: string };
      return async () =>
        assert.equal(
          (await send(`${session}/confirmations/${id}`, { approve: true })).reply,
          'Paid $25.',
        );
    }
    const sessionId = randomUUID();
    const { approvalId } = await send(theirs.url, { sessionId, text });
    return async () => {
      const before = model.toolResults;
      await send(theirs.url, { sessionId, approvalId });
      assert.equal(model.toolResults, before + 1);
    };
  }

  model.delayMs = THINKING_MS;
  try {
    const samples = await interleave(
      [SUREHAND, PEERS['AI SDK']],
      { rounds, warmUp: 2 },
      async (name) => {
        const [{ requests, allCharacters }, started] = [{ ...model }, performance.now()];
        const approve = await ask(name);
        const approved = performance.now();
        await approve();
        return {
          'Requests to the model': model.requests - requests,
          'Characters sent to it': model.allCharacters - allCharacters,
          'Milliseconds after Approve': performance.now() - approved,
          'Milliseconds in all': performance.now() - started,
        };
      },
    );
    const rows = Object.keys(samples[0]![0]!).map((label) => {
      const [mine = [], peer = []] = samples.map((taken) =>
        taken.map((one) => one[label as keyof typeof one]),
      );
      return [label, spread(mine), spread(peer), ratio(mine, peer)];
    });
    printTable(
      `A payment with an approval, the model answering in ${THINKING_MS} ms (${rounds} rounds)`,
      [['', 'Surehand', 'AI SDK', 'Surehand ÷ AI SDK'], ...rows],
    );
  } finally {
    model.delayMs = 0;
    await Promise.all([tool, ours, theirs].map((running) => running.stop()));
  }
}
