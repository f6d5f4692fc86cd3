import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Part } from '@google/genai';
import { checkRequest, type GeminiBody } from './check-request.js';

export interface GeminiRequest {
  model: string;
  stream: boolean;
  path: string;
  headers: IncomingHttpHeaders;
  body: GeminiBody;
}

/** The model's parts, which the server completes, or a response that it sends as it is. */
export type GeminiAnswer = ModelAnswer | RawAnswer;
type ModelAnswer = { parts: Part[]; finishReason?: string };
type RawAnswer = { status: number; raw: string };
type Respond = (request: GeminiRequest) => GeminiAnswer | Promise<GeminiAnswer>;

export interface GeminiServer {
  url: string;
  close(): Promise<void>;
}

const route =
  /^\/v1\w*\/(?:projects\/[^/]+\/locations\/[^/]+\/)?(?:publishers\/google\/)?models\/([^/:]+):(generateContent|streamGenerateContent)(?:\?|$)/;
const nonceBytes = 12;

/**
 * Serves Gemini's HTTP protocol on loopback, and refuses what Gemini refuses.
 * @example const { url } = await startGeminiServer(() => ({ parts: [{ text: 'Hello.' }] }));
 */
export async function startGeminiServer(
  respond: Respond,
  { anySignature = false }: { anySignature?: boolean } = {},
): Promise<GeminiServer> {
  const server = createServer((incoming, response) => {
    void answerRequest(incoming, respond, anySignature)
      .catch((error: unknown) => refuse(500, 'INTERNAL', String(error)))
      .then((answer) => send(response, answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function answerRequest(
  incoming: IncomingMessage,
  respond: Respond,
  anySignature: boolean,
): Promise<RawAnswer> {
  const { url: path = '', headers } = incoming;
  const [, model, method] = route.exec(path) ?? [];
  if (incoming.method !== 'POST' || !model) return refuse(404, 'NOT_FOUND', `No route ${path}.`);

  const body = (await json(incoming).catch(() => undefined)) as GeminiBody;
  const request = { model, stream: method === 'streamGenerateContent', path, headers, body };
  const reason =
    checkRequest(body) ??
    checkDeadline(headers) ??
    (anySignature ? undefined : checkSignatures(request));
  if (reason) return refuse(400, 'INVALID_ARGUMENT', reason);

  const answer = await respond(request);
  return 'raw' in answer ? answer : encodeAnswer(answer, request);
}

function checkDeadline(headers: IncomingHttpHeaders): string | undefined {
  const seconds = Number(headers['x-server-timeout']);
  return seconds < 10 ? `A deadline of ${seconds}s is under the minimum of 10s.` : undefined;
}

function checkSignatures({ body, path }: GeminiRequest): string | undefined {
  const isValid = ({ thoughtSignature: signature }: Part): boolean =>
    signature === undefined ||
    signature === 'skip_thought_signature_validator' ||
    signature === sign(path, Buffer.from(signature, 'base64').subarray(0, nonceBytes));
  const parts = body.contents.flatMap((content) => content.parts ?? []);
  return parts.every(isValid) ? undefined : 'Corrupted thought signature.';
}

/** Has no key, so it outlives a restart. Like Gemini's, it is void on the other backend. */
function sign(path: string, nonce: Buffer = randomBytes(nonceBytes)): string {
  const backend = path.includes('/publishers/') ? 'vertex' : 'api-key';
  const digest = createHash('sha256').update(backend).update(nonce).digest();
  return Buffer.concat([nonce, digest]).toString('base64');
}

function encodeAnswer(answer: ModelAnswer, request: GeminiRequest): RawAnswer {
  const parts = completeCalls(answer.parts, request.path);
  const { finishReason = 'STOP' } = answer;
  const encodeLast = (lastParts: Part[]): string =>
    JSON.stringify({
      candidates: [{ content: { role: 'model', parts: lastParts }, finishReason }],
      usageMetadata: estimateUsage(request.body, parts),
      modelVersion: request.model,
    });
  if (!request.stream) return { status: 200, raw: encodeLast(parts) };

  const chunks = parts
    .flatMap(splitText)
    .map((part) => JSON.stringify({ candidates: [{ content: { role: 'model', parts: [part] } }] }));
  const events = [...chunks, encodeLast([{ text: '' }])].map((chunk) => `data: ${chunk}\r\n\r\n`);
  return { status: 200, raw: events.join('') };
}

function completeCalls(parts: Part[], path: string): Part[] {
  const firstCall = parts.findIndex((part) => part.functionCall);
  return parts.map((part, index) => {
    if (!part.functionCall) return part;
    const functionCall = { id: randomBytes(6).toString('hex'), ...part.functionCall };
    return { ...(index === firstCall && { thoughtSignature: sign(path) }), ...part, functionCall };
  });
}

function splitText(part: Part): Part[] {
  if (!part.text || part.thoughtSignature) return [part];
  const deltas = part.text.match(/\s*(?:\S+\s*){1,3}/g) ?? [part.text];
  return deltas.map((text) => ({ ...part, text }));
}

function estimateUsage(body: GeminiBody, parts: Part[]): Record<string, number> {
  const count = (value: unknown): number => Math.ceil(JSON.stringify(value).length / 4);
  const promptTokenCount = count(body);
  const candidatesTokenCount = count(parts);
  const totalTokenCount = promptTokenCount + candidatesTokenCount;
  return { promptTokenCount, candidatesTokenCount, totalTokenCount };
}

function refuse(code: number, status: string, message: string): RawAnswer {
  return { status: code, raw: JSON.stringify({ error: { code, message, status } }) };
}

function send(response: ServerResponse, { status, raw }: RawAnswer): void {
  const type = raw.startsWith('data:') ? 'text/event-stream' : 'application/json';
  response.writeHead(status, { 'Content-Type': type }).end(raw);
}
