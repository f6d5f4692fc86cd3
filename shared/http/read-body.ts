import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';
import type * as z from 'zod';
import { HttpProblem, retryAfter } from './problem.js';

export const MIB = 1024 * 1024;
// Parsed, two bytes of `[]` take a hundred or so, which lets small bodies exhaust an instance.
const MOST_CONTAINERS = 50_000;
// What all the bodies that are being read may hold beyond their first MiB.
const SHARED_BYTES = 48 * MIB;
let sharedBytesInUse = 0;

const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
]);

/** Express and Firebase may have read the body already. */
type HostedRequest = IncomingMessage & { rawBody?: Buffer; body?: unknown };

export interface BodyLimit {
  /** 1 MiB by default. Memory is bounded only while a body is read, so let go of a larger one soon. */
  maxBytes?: number;
}

/** The request's JSON body, which must fit `schema`. No body reads as `{}`. */
export async function readBody<Body>(
  request: IncomingMessage,
  schema: z.ZodType<Body>,
  limit?: BodyLimit,
): Promise<Body> {
  const parsed = schema.safeParse(await readJson(request, limit));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, 10)
    .map(({ path, message }) => `${path.join('.') || 'The body'}: ${message}.`);
  throw new HttpProblem(400, 'invalid_request', faults.join(' '));
}

export async function readRawBody(
  request: HostedRequest,
  { maxBytes = MIB }: BodyLimit = {},
): Promise<Buffer> {
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
  const bytes = request.readableEnded ? recoverBytes(request) : await receive(request, maxBytes);
  if (bytes.length > maxBytes) throw tooLarge(maxBytes);
  return bytes;
}

export async function readJson(request: HostedRequest, limit?: BodyLimit): Promise<unknown> {
  // TextDecoder drops a byte order mark.
  const text = new TextDecoder().decode(await readRawBody(request, limit));
  if (text.length > MOST_CONTAINERS) checkStructure(text);
  try {
    return text.trim() === '' ? {} : JSON.parse(text);
  } catch {
    // The parser's message quotes the body, which may hold a card.
    throw new HttpProblem(400, 'invalid_json', 'The body is not valid JSON.');
  }
}

/** A larger limit is for long strings, which take no more room once parsed. */
function checkStructure(json: string): void {
  let [containers, outsideStrings, inString] = [0, 0, false];
  for (let index = 0; index < json.length; index++) {
    const character = json[index];
    if (!inString) outsideStrings++;
    if (character === '"') inString = !inString;
    else if (character === '\\') index++;
    else if (!inString && (character === '[' || character === '{')) containers++;
  }
  if (containers > MOST_CONTAINERS) {
    throw new HttpProblem(413, 'body_too_large', 'The body has over 50,000 objects and lists.');
  }
  if (outsideStrings > MIB) {
    throw new HttpProblem(413, 'body_too_large', 'The body has over 1 MiB outside its strings.');
  }
}

function recoverBytes({ rawBody, body = {} }: HostedRequest): Buffer {
  if (rawBody) return rawBody;
  if (Buffer.isBuffer(body)) return body;
  return Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
}

async function receive(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  let borrowed = 0;

  /** After a refusal the rest is read and dropped: a client that is cut off never sees the answer. */
  function collect(stream: Readable, code: string, detail: string): Promise<Buffer> {
    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let size = 0;
      const end = (): void => (stopListening(), resolve(Buffer.concat(chunks)));
      const refuse = (problem: HttpProblem): void => (stopListening(), reject(problem));
      const fail = (): void => refuse(new HttpProblem(400, code, detail));
      // A listener would hold the bytes for as long as the request lasts.
      const stopListening = (): unknown =>
        stream.off('data', keep).off('end', end).off('error', fail).on('error', ignore);
      function keep(chunk: Buffer): void {
        size += chunk.length;
        if (size > maxBytes) return refuse(tooLarge(maxBytes));
        if (size > MIB) {
          if (sharedBytesInUse + chunk.length > SHARED_BYTES) return refuse(tooManyLarge());
          sharedBytesInUse += chunk.length;
          borrowed += chunk.length;
        }
        chunks.push(chunk);
      }
      stream.on('data', keep).on('end', end).on('error', fail);
    });
  }

  let decompressor: Transform | undefined;
  try {
    const bytes = await collect(request, 'body_cut_off', 'The body was cut off.');
    const { 'content-encoding': encoding = 'identity' } = request.headers;
    if (encoding === 'identity') return bytes;
    decompressor = DECOMPRESSORS.get(encoding.toLowerCase())?.().end(bytes);
    if (!decompressor) {
      const detail = 'Content-Encoding may be gzip, deflate or br.';
      throw new HttpProblem(415, 'unsupported_encoding', detail);
    }
    return await collect(decompressor, 'invalid_encoding', `The body is not valid ${encoding}.`);
  } finally {
    decompressor?.destroy();
    sharedBytesInUse -= borrowed;
  }
}

function ignore(): void {}

function tooLarge(maxBytes: number): HttpProblem {
  const size = maxBytes % MIB === 0 ? `${maxBytes / MIB} MiB` : `${maxBytes / 1e6} MB`;
  return new HttpProblem(413, 'body_too_large', `The body is larger than ${size}.`);
}

function tooManyLarge(): HttpProblem {
  const detail = 'Too many large bodies are arriving at once. Try again.';
  return new HttpProblem(503, 'overloaded', detail, retryAfter(1000));
}
