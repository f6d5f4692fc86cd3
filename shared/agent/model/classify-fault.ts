import { HttpProblem, retryAfter } from '../../http/problem.js';
import { MissingCredentialsError } from './gemini.js';

const TRANSIENT_STATUSES = [408, 429, 499, 500, 502, 503, 504];
const RESTRICTED = 'PUP_LIMITED_DISABLED';
const BAD_ADDRESS_CODES = ['ERR_INVALID_URL', 'ERR_INVALID_PROTOCOL'];

interface Failed {
  status?: number;
  message?: string;
  code?: string;
  cause?: { code?: string; message?: string };
}

/** A failed request to Gemini: what the caller is told, and what may mend it. */
export interface Fault {
  problem: HttpProblem;
  remedy?: 'retry' | 'wait' | 'drop-signatures' | 'drop-message';
  /** How long Gemini asked us to wait. */
  waitMs?: number;
  /** The request was given up for want of an answer. */
  silent?: boolean;
}

export function timedOut(): Fault {
  const problem = new HttpProblem(
    503,
    'model_unavailable',
    'Gemini did not answer. Try again.',
    retryAfter(0),
  );
  return { problem, remedy: 'retry', silent: true };
}

/** Log fields that say why a request failed, with no key in them. */
export function describeCause(error: unknown, keys: string[]): Record<string, unknown> {
  const { status, message = '', cause } = error as Failed;
  const reason =
    status === undefined ? [message, cause?.message].filter(Boolean).join(': ') : quote(message);
  const scrubbed = keys.reduce((text, key) => text.replaceAll(key, '[key]'), reason);
  return { status, connection: cause?.code, reason: scrubbed.slice(0, 500) };
}

/** Gemini reports these two in an answer, though they are faults of the request. */
export function throwIfFault(finishReason: string | undefined): void {
  if (finishReason !== RESTRICTED && finishReason !== 'MISSING_THOUGHT_SIGNATURE') return;
  throw Object.assign(new Error(JSON.stringify({ message: finishReason })), { status: 400 });
}

export function classifyFault(error: unknown, model: string): Fault {
  const { status, message = '', code, cause } = error as Failed;
  if ([code, cause?.code].some((found) => BAD_ADDRESS_CODES.includes(found ?? ''))) {
    return lasting('model_misconfigured', "Gemini's baseUrl is not an http or https URL.");
  }
  if (error instanceof MissingCredentialsError) return lasting('model_credentials', message);
  if (/default credentials/i.test(message) || status === 401 || status === 403) {
    return lasting('model_credentials', "Gemini refused the agent's credentials or permissions.");
  }
  if (status === 429 && /"quotaId":\s*"[^"]*PerDay/.test(message)) {
    const detail = `The daily quota for ${model} is used up.`;
    return { problem: new HttpProblem(503, 'model_quota_exhausted', detail) };
  }
  // Without a status, the connection failed.
  if (status === undefined || TRANSIENT_STATUSES.includes(status)) {
    const waitMs = 1000 * Number(/"retryDelay":\s*"([\d.]+)s"/.exec(message)?.[1] ?? 0);
    const detail = `Gemini is ${status === 429 ? 'over its rate quota' : 'unavailable'}. Try again.`;
    const problem = new HttpProblem(503, 'model_unavailable', detail, retryAfter(waitMs));
    return { problem, remedy: status === 429 && waitMs === 0 ? 'wait' : 'retry', waitMs };
  }
  if (message.includes(RESTRICTED))
    return lasting(
      'model_credentials',
      `Google has restricted the agent's account for prohibited use (${RESTRICTED}).`,
    );
  if (status === 404) return lasting('model_not_found', `Gemini has no model named ${model}.`);
  if (/API_KEY_INVALID|API key (not valid|expired)/.test(message)) {
    return lasting('model_credentials', 'The Gemini API key is not valid.');
  }
  const refused = lasting('model_refused_request', `Gemini refused the request: ${quote(message)}`);
  if (/signature/i.test(message)) return { ...refused, remedy: 'drop-signatures' };
  if (/token count.*exceeds/i.test(message)) return { ...refused, remedy: 'drop-message' };
  return refused;
}

function lasting(code: string, detail: string): Fault {
  return { problem: new HttpProblem(502, code, detail) };
}

/** Gemini's own sentence, without the details beside it, which can hold the API key. */
function quote(body: string): string {
  return /"message":\s*"((?:[^"\\]|\\.){1,300})/.exec(body)?.[1] ?? 'it gave no reason.';
}
