import { GoogleGenAI } from '@google/genai';
import { expect, onTestFinished, test } from 'vitest';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';

const model = 'test-model';
const hello = { role: 'user', parts: [{ text: 'Hello' }] };
const callOnce = () => ({ parts: [{ functionCall: { name: 'a', args: {} } }] });

async function connect(respond, { enterprise = false, ...options } = {}) {
  const server = await startGeminiServer(respond, options);
  onTestFinished(() => server.close());
  const httpOptions = { baseUrl: server.url };
  return new GoogleGenAI({ apiKey: 'key', enterprise, httpOptions }).models;
}

function answerCall(content) {
  const { id, name } = content.parts[0].functionCall;
  const parts = [{ functionResponse: { id, name, response: {} } }];
  return { model, contents: [hello, content, { role: 'user', parts }] };
}

test.each([false, true])('gives ids and signs the first call (Vertex: %s)', async (enterprise) => {
  const requests = [];
  const respond = (request) => {
    requests.push(request);
    return { parts: [...callOnce().parts, ...callOnce().parts] };
  };
  const models = await connect(respond, { enterprise });
  const response = await models.generateContent({ model, contents: [hello] });
  const { parts } = response.candidates[0].content;
  expect(parts.map((part) => 'thoughtSignature' in part)).toEqual([true, false]);
  expect(new Set(parts.map((part) => part.functionCall.id)).size).toBe(2);
  expect(response.usageMetadata.totalTokenCount).toBeGreaterThan(0);
  expect(requests).toMatchObject([{ model, stream: false, body: { contents: [hello] } }]);
  expect(requests[0].path.includes('/publishers/')).toBe(enterprise);
});

test('streams text as deltas, with the finish reason last', async () => {
  const text = ' One two three\nfour five six seven. ';
  const models = await connect(() => ({ parts: [{ text }], finishReason: 'MAX_TOKENS' }));
  const chunks = [];
  for await (const chunk of await models.generateContentStream({ model, contents: [hello] })) {
    chunks.push(chunk);
  }
  expect(chunks.length).toBeGreaterThan(2);
  expect(chunks.map((chunk) => chunk.text).join('')).toBe(text);
  expect(chunks.at(-1).candidates[0].finishReason).toBe('MAX_TOKENS');
});

test('a signature outlives its server, but not a change of backend', async () => {
  const first = await (await connect(callOnce)).generateContent({ model, contents: [hello] });
  const request = answerCall(first.candidates[0].content);
  await expect((await connect(callOnce)).generateContent(request)).resolves.toBeDefined();
  const vertex = await connect(callOnce, { enterprise: true });
  await expect(vertex.generateContent(request)).rejects.toThrow('Corrupted thought signature');
});

test('takes a foreign signature only when told to, and the skip marker always', async () => {
  const signed = (thoughtSignature) =>
    answerCall({ role: 'model', parts: [{ functionCall: { name: 'a' }, thoughtSignature }] });
  const strict = await connect(callOnce);
  const lenient = await connect(callOnce, { anySignature: true });
  await expect(strict.generateContent(signed('b3RoZXI='))).rejects.toMatchObject({ status: 400 });
  await expect(lenient.generateContent(signed('b3RoZXI='))).resolves.toBeDefined();
  const skipped = signed('skip_thought_signature_validator');
  await expect(strict.generateContent(skipped)).resolves.toBeDefined();
  await expect(lenient.generateContent(signed(undefined))).rejects.toThrow('missing its thought');
});

test('refuses a deadline under ten seconds', async () => {
  const config = { httpOptions: { timeout: 5000 } };
  const request = (await connect(callOnce)).generateContent({ model, contents: [hello], config });
  await expect(request).rejects.toThrow('minimum of 10s');
});

test('sends a raw answer as it is, and a thrown error as a 500', async () => {
  const request = { model, contents: [hello] };
  const raw = '{"error":{"code":429}}';
  const limited = await connect(() => ({ status: 429, raw }));
  await expect(limited.generateContent(request)).rejects.toMatchObject({ status: 429 });
  const broken = await connect(() => Promise.reject(new Error('No script left')));
  await expect(broken.generateContent(request)).rejects.toThrow('No script left');
});
