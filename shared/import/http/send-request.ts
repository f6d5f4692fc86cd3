import { isUtf8 } from 'node:buffer';
import { setTimeout as sleep } from 'node:timers/promises';
import { success, type Failure, type Success } from '../../result/envelope.js';
import { isRecord } from '../../values/json.js';
import {
  hideCredentials,
  readJsonOrText,
  refusal,
  unreached,
  variableOf,
  type SendOptions,
} from '../operation.js';
import type { Api, Endpoint } from './endpoint.js';
import { sendOnce, UnreachedError, type HttpAnswer } from './send-once.js';
import type { HttpRequest } from './write-request.js';

const MOST = { requests: 4, waitSeconds: 15 };

/** Sends a request, and again only where that is safe. It throws if a write is in doubt. */
export async function sendRequest(
  { name, auth, idempotencyKey }: Api & Endpoint,
  first: HttpRequest,
  call: SendOptions,
): Promise<Success | Failure> {
  const mayRepeat = call.readOnly || idempotencyKey !== undefined;
  // A wait that ran into the deadline would turn a plain refusal into a doubt.
  let patience = Math.min(MOST.waitSeconds, (call.timeoutSeconds ?? Infinity) / 2);
  let [request, isInDoubt] = [first, false];
  for (let count = 1; ; count++) {
    let answer: HttpAnswer;
    try {
      answer = await sendOnce(request, call);
    } catch (cause) {
      if (cause instanceof UnreachedError && !isInDoubt) return unreached(name, cause, call);
      throw new Error(`${name} gave no answer: ${(cause as Error).message}`, { cause });
    }
    isInDoubt ||= answer.status >= 500 && !call.readOnly;
    const [moved, seconds] = [findRedirect(request, answer, call), readRetryAfter(answer)];
    if (count < MOST.requests && moved) request = { ...request, url: moved };
    else if (count < MOST.requests && mayRepeat && seconds !== undefined && seconds <= patience) {
      patience -= seconds;
      await sleep(seconds * 1000, undefined, { signal: call.signal });
    } else {
      const lacksToken = answer.status === 401 && auth.length > 0 && first.secrets.length === 0;
      const notes = [
        ...(seconds === undefined ? [] : [`Try again in ${seconds} seconds.`]),
        ...(lacksToken ? [`${variableOf(name, 'TOKEN')} is not set.`] : []),
      ];
      const outcome = readAnswer(name, answer, first.secrets, notes);
      // The attempt that is in doubt may be why this one has failed.
      if (isInDoubt && outcome.status === 'Error') throw new Error(outcome.error.message);
      return outcome;
    }
  }
}

/** Only 307 and 308 say that a write has yet to be made. */
function findRedirect(
  { url }: HttpRequest,
  { status, headers: { location } }: HttpAnswer,
  { readOnly }: SendOptions,
): URL | undefined {
  const followed = readOnly ? [301, 302, 303, 307, 308] : [307, 308];
  if (!followed.includes(status) || !location || !URL.canParse(location, url.href)) return;
  const target = new URL(location, url);
  return target.origin === url.origin ? target : undefined;
}

function readRetryAfter({ status, headers }: HttpAnswer): number | undefined {
  const text = (status === 429 || status === 503 ? headers['retry-after'] : undefined) ?? '';
  const seconds = /^[\d.]+$/.test(text) ? Number(text) : (Date.parse(text) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}

function readAnswer(
  api: string,
  { status, headers, body }: HttpAnswer,
  secrets: string[],
  notes: string[],
): Success | Failure {
  const text =
    body && isUtf8(body)
      ? hideCredentials(new TextDecoder().decode(body), secrets)
      : `[${headers['content-type'] ?? 'An answer'} that is too large or is not text, left out]`;
  const result = text ? readJsonOrText(text) : null;
  if (status < 300 && !reportsError(result)) return success(result);
  const isRedirect = status >= 300 && status < 400;
  const words = isRedirect ? 'a redirect, which was not followed.' : [...notes, text].join(' ');
  const refused = refusal(api, words, status);
  if (isRedirect || status >= 500) throw new Error(refused.error.message);
  return refused;
}

/** Many services refuse with a 200, as in `{ ok: false, error }`. */
function reportsError(result: unknown): boolean {
  if (!isRecord(result)) return false;
  return (result.ok ?? result.success) === false && Boolean(result.error ?? result.errors);
}
