import type * as z from 'zod';
import { toVariableName } from '../http/variable-name.js';
import { failure, type Failure, type Success } from '../result/envelope.js';
import { shorten } from '../values/json.js';

export type Values = Record<string, unknown>;

const DEFAULT_TIMEOUT_MS = 25_000;
const LONGEST_MESSAGE = 2000;
// A shorter one is as likely to be a word of the answer.
const SHORTEST_HIDDEN = 8;

export interface OperationOptions {
  /** A step's key. The idempotency key is made from it, if the operation has one. */
  key?: string;
  /** By default a call is given 25 seconds. */
  signal?: AbortSignal;
  /** The credential, in place of the variable such as `SHOP_TOKEN`. */
  token?: string;
}

/**
 * One operation of an imported API, as a step wants it: it gives the result, or a `failure` if it
 * certainly did nothing, and throws if that is in doubt.
 *
 * @example await step('refund', { run: (key) => shop.refundOrder({ orderId }, { key }) });
 */
export interface Operation<Args = never, Result = unknown> {
  (args: Args, options?: OperationOptions): Promise<Result | Failure>;
  /** For a lookup, as in a step's `find`: a 404 gives `undefined`, and any other refusal throws. */
  find(args: Args, options?: OperationOptions): Promise<Result | undefined>;
  /** @internal */
  readonly core: OperationCore;
}

/** What generated code says of any operation. */
export interface OperationDefinition<Parameters, Result> {
  description: string;
  /** A function, so that no schema is built before it is needed. */
  parameters: () => Parameters;
  /** The service's own name for each parameter whose name had to be mended. */
  names?: Record<string, string>;
  result?: Result;
}

export interface SendOptions extends OperationOptions {
  signal: AbortSignal;
  readOnly: boolean;
  /** How long it may take, if not the usual time. */
  timeoutSeconds?: number;
}

/** All that a tool is made from. */
export interface OperationCore {
  description: string;
  parameters(): z.ZodObject;
  readOnly: boolean;
  idempotent: boolean;
  /** Parameters that only code may give. */
  hidden: string[];
  /** Throws for arguments that could not be sent. */
  check?(args: Values): void;
  /** It throws if a write is in doubt, or a read has no answer. */
  send(args: Values, call: SendOptions): Promise<Success | Failure>;
}

export function createOperation<Args, Result>(core: OperationCore): Operation<Args, Result> {
  const send = (args: Args, options: OperationOptions = {}): Promise<Success | Failure> => {
    const { signal = AbortSignal.timeout(DEFAULT_TIMEOUT_MS) } = options;
    return core.send(args as Values, { ...options, signal, readOnly: core.readOnly });
  };
  async function call(args: Args, options?: OperationOptions): Promise<Result | Failure> {
    const answer = await send(args, options);
    return answer.status === 'Success' ? (answer.result as Result) : answer;
  }
  async function find(args: Args, options?: OperationOptions): Promise<Result | undefined> {
    const answer = await send(args, options);
    if (answer.status === 'Success') return answer.result as Result;
    if (answer.error.code === 'not_found') return undefined;
    throw new Error(answer.error.message);
  }
  return Object.assign(call, { find, core });
}

/** Gives an operation the type of its result, which nothing checks. */
export function typeOf<Result>(): Result {
  return undefined as Result;
}

export function variableOf(api: string, setting: string): string {
  return `${toVariableName(api)}_${setting}`;
}

/** Read at each call. It throws if there is none. */
export function readBaseUrl(api: string, declared: string | undefined): URL {
  const variable = variableOf(api, 'URL');
  const text = process.env[variable] || declared || '';
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new Error(`${variable} must be set to the address of ${api}, with http:// or https://.`);
}

export function readToken(api: string, { token }: OperationOptions): string | undefined {
  return (token ?? process.env[variableOf(api, 'TOKEN')])?.trim() || undefined;
}

/** A service may quote the credential that it was sent. */
export function hideCredentials(text: string, credentials: (string | undefined)[]): string {
  return credentials
    .flatMap((secret = '') => [secret, encodeURIComponent(secret), secret.replaceAll('/', '\\/')])
    .filter((secret) => secret.length >= SHORTEST_HIDDEN)
    .reduce((rest, secret) => rest.replaceAll(secret, '[hidden]'), text);
}

/** The service has said no, in these words. */
export function refusal(api: string, words: string, status?: number): Failure {
  const code = status === 404 ? 'not_found' : status === 429 ? 'rate_limited' : 'refused';
  const message = `${api} answered${status ? ` ${status}` : ''}: ${shorten(words, LONGEST_MESSAGE)}`;
  return failure(code, message, { retryable: status === 429 });
}

/** The request never left, so a write has failed. A read has merely said nothing, and throws. */
export function unreached(api: string, cause: unknown, { readOnly }: SendOptions): Failure {
  const message = `${api} was not reached: ${(cause as Error).message}`;
  if (readOnly) throw new Error(message);
  return failure('unavailable', message, { retryable: true });
}

/** A whole number that JavaScript would round, such as a 64-bit id, becomes text. */
export function readJsonOrText(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    if (!/\d{16}/.test(text)) return value;
    const exact = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|[-+.\deE]+/g, (token) =>
      /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
    );
    return JSON.parse(exact);
  } catch {
    return text;
  }
}
