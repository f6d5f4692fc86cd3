import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { mock } from 'node:test';
import type { Toolset } from 'surehand';
import { defineAgent } from 'surehand/agent';
import { createClient } from 'surehand/client';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';
import { printTable } from '../statistics.js';
import { REQUESTS } from './requests.js';

interface Sent {
  bytes: number;
  declared: string[];
}

/** What the strict mock is sent for each message, in a session of its own. It hands the message to `findTools` as it is. */
async function ask(toolset: Toolset, messages: string[]): Promise<Sent[][]> {
  const asked: Sent[][] = [];
  const model = await startGeminiServer(({ body }) => {
    const declared = body.tools[0].functionDeclarations.map(({ name }: { name: string }) => name);
    const count = asked.at(-1)!.push({ bytes: Buffer.byteLength(JSON.stringify(body)), declared });
    const functionCall = { name: 'findTools', args: { query: messages[asked.length - 1] } };
    return { parts: [toolset.onDemand && count === 1 ? { functionCall } : { text: 'Yes.' }] };
  });
  const { handler } = defineAgent({
    instructions: 'Be brief.',
    tools: [toolset],
    store: createEmbeddedStore(':memory:'),
    authenticate: () => ({ userId: `user-${asked.length}`, roles: ['staff'] }),
    gemini: { apiKey: 'bench', httpOptions: { baseUrl: model.url } },
  });
  const server = createServer((request, response) => void handler(request, response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const client = createClient({
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
  });
  const silenced = mock.method(console, 'log', () => undefined);
  try {
    for (const message of messages) {
      asked.push([]);
      await (await client.createSession()).send(message);
    }
    return asked;
  } finally {
    silenced.mock.restore();
    server.close().closeAllConnections();
    await model.close();
  }
}

export async function measureSearch(folder: string): Promise<void> {
  const toolset: Toolset = (await import(join(folder, 'toolset.ts'))).default;
  const stranger = REQUESTS.find(([, tool]) => !toolset.tools.some(({ name }) => name === tool));
  if (stranger) throw new Error(`The document has no ${stranger[1]}.`);
  const messages = REQUESTS.map(([message]) => message);
  const all = (await ask({ ...toolset, onDemand: false }, messages.slice(0, 1)))[0]![0]!;
  const asked = await ask(toolset, messages);

  const largest = (step: number): number => Math.max(...asked.map((sent) => sent[step]!.bytes));
  const sizes = {
    [`With all ${all.declared.length} declared`]: all.bytes,
    'The first, on demand': largest(0),
    'After one search': largest(1),
  };
  printTable('The largest request to the model', [
    ['', 'bytes', 'share'],
    ...Object.entries(sizes).map(([label, bytes]) => [
      label,
      String(bytes),
      `${((100 * bytes) / all.bytes).toFixed(1)}%`,
    ]),
  ]);
  const missed = REQUESTS.filter(([, tool], place) => !asked[place]![1]!.declared.includes(tool));
  printTable(
    `One search in the customer's own words finds the right tool for ${REQUESTS.length - missed.length} of ${REQUESTS.length} model-labelled requests`,
    [['Missed', ''], ...missed],
  );
}
