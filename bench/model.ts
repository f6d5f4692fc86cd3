import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Content } from '@google/genai';

export const REPLY = 'It is 18 degrees.';
export const MESSAGES = {
  noTool: 'Hello.',
  read: 'Weather?',
  sideEffect: 'Note this.',
  payment: 'Pay my bill of $25.',
};
const CALLS: Record<string, object> = {
  [MESSAGES.read]: { name: 'getWeather', args: { city: 'Oslo' } },
  [MESSAGES.payment]: { name: 'payBill', args: { dollars: 25 } },
  [MESSAGES.sideEffect]: { name: 'saveNote', args: { note: 'Milk' } },
};
// Only a tool that has run can have written these.
const TOOL_RESULT = /"celsius":18|"saved":true|"paid":true/;
const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };

/**
 * One model for every contender: three of the messages get a call first, and all end in `REPLY`.
 * It checks nothing, since the tests' strict server refuses keywords that the peers send.
 */
export async function startModel() {
  const model = { delayMs: 0, promptCharacters: 0, toolResults: 0, requests: 0, allCharacters: 0 };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    model.promptCharacters = body.length;
    model.allCharacters += body.length;
    model.requests++;
    if (model.delayMs > 0) await sleep(model.delayMs);
    const [part] = (JSON.parse(body) as { contents: Content[] }).contents.at(-1)?.parts ?? [];
    if (TOOL_RESULT.test(JSON.stringify(part?.functionResponse ?? ''))) model.toolResults++;
    const functionCall = CALLS[part?.text ?? ''];
    const parts = [functionCall ? { functionCall, thoughtSignature: 'c2lnbmVk' } : { text: REPLY }];
    const answer = JSON.stringify({
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata,
    });
    const stream = request.url?.includes('alt=sse');
    response.writeHead(200, { 'content-type': stream ? 'text/event-stream' : 'application/json' });
    response.end(stream ? `data: ${answer}\n\n` : answer);
  });
  // A contender is idle during the others' turns, and must not lose its connections meanwhile.
  server.keepAliveTimeout = 600_000;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(model, {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  });
}

export type Model = Awaited<ReturnType<typeof startModel>>;
