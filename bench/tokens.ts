import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { mock } from 'node:test';
import { backendAuth, defineAgent } from '../shared/agent/index.js';
import { createClient } from '../shared/client/index.js';
import { createEmbeddedStore } from '../shared/store/embedded/embedded-store.js';
import { startGeminiServer } from '../shared/testing/gemini-server.js';
import { Playback } from '../test/external/replay/playback.js';
import { readRecordings, type Recording } from '../test/external/replay/read-recordings.js';
import { bill, writeRequest, type Request } from './bill.js';
import { printTable, ratio } from './statistics.js';

// So that the time in the prompt changes as it does for a person.
const SECONDS_A_MESSAGE = 45;

const folder = process.env.EXTERNAL_DATA;
if (!folder) throw new Error('Set EXTERNAL_DATA to the folder that has recorded-conversations.');

async function askSurehand(
  { tools, exchanges }: Recording,
  instructions: string,
): Promise<Request[]> {
  const [playback, requests] = [new Playback(tools), [] as Request[]];
  const model = await startGeminiServer(
    (request) => (requests.push(request.body), playback.answer(request)),
  );
  const { handler } = defineAgent({
    instructions,
    tools: playback.defineTools({}),
    store: createEmbeddedStore(':memory:'),
    authenticate: backendAuth(),
    gemini: { apiKey: 'bench', httpOptions: { baseUrl: model.url } },
  });
  const server = createServer((request, response) => void handler(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const session = await createClient({ url, userId: 'demo' }).createSession();
  for (const { user, steps } of exchanges) {
    mock.timers.setTime(Date.now() + SECONDS_A_MESSAGE * 1000);
    playback.remaining = [...steps];
    let turn = await session.send(user);
    while (turn.confirmation) turn = await session.approve(turn.confirmation.id);
  }
  server.close().closeAllConnections();
  await model.close();
  return requests;
}

/** A loop that only appends, with the same answers of the model, and nothing around a message or a result. */
function askPlainLoop(ours: Request[], instructions: string): Request[] {
  const systemInstruction = { parts: [{ text: instructions }], role: 'user' };
  return ours.map(({ tools, contents }) => ({
    systemInstruction,
    tools,
    contents: contents.map(({ role, parts = [] }) => {
      if (role === 'model') return { role, parts };
      if (!parts[0]?.functionResponse) return { role, parts: parts.slice(0, 1) };
      const bare = parts.map(({ functionResponse: { response = {}, ...call } = {} }) => {
        const { error } = (response.output ?? {}) as { error?: { message: string } };
        if ('start' in response)
          throw new Error('A result was shortened, which a plain loop would not do.');
        return {
          functionResponse: {
            ...call,
            response: error ? { error: error.message } : { output: response.result },
          },
        };
      });
      return { role, parts: bare };
    }),
  }));
}

mock.timers.enable({ apis: ['Date'], now: Date.parse('2030-01-07T09:30Z') });
const silenced = mock.method(console, 'log', () => undefined);
const rows = [];
for (const domain of ['airline', 'retail']) {
  const policy = readFileSync(`${folder}/recorded-conversations/${domain}-policy.md`, 'utf8');
  const [ours, plain] = [[], []] as [ReturnType<typeof bill>[], ReturnType<typeof bill>[]];
  for (const recording of readRecordings().filter(({ title }) => title.startsWith(domain))) {
    const requests = await askSurehand(recording, policy);
    ours.push(bill(requests.map(writeRequest)));
    plain.push(bill(askPlainLoop(requests, policy).map(writeRequest)));
  }
  const compare = (key: 'sent' | 'billed'): string => {
    const [mine, theirs] = [ours, plain].map((all) => all.map((one) => one[key])) as [
      number[],
      number[],
    ];
    const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
    return `${(sum(mine) / sum(theirs)).toFixed(3)}, and by conversation ${ratio(mine, theirs)}`;
  };
  rows.push([`${domain}, ${ours.length} conversations`, compare('sent'), compare('billed')]);
}
silenced.mock.restore();
printTable('Characters sent to the model ÷ those of a loop that only appends', [
  ['', 'sent', 'billed, with a repeated prefix at a tenth'],
  ...rows,
]);
