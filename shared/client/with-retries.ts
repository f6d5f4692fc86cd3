import { AgentError } from './agent-error.js';

const FIRST_BACKOFF_MS = 250;
const LONGEST_WAIT_SECONDS = 60;
// A busy session is most often running this very turn, which may take two minutes.
const BUSY_PATIENCE_MS = 180_000;
const LASTING = [
  'model_credentials',
  'model_misconfigured',
  'model_not_found',
  'model_refused_request',
  'model_quota_exhausted',
  'too_many_files',
];

export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  { retries, signal, onRetry }: { retries: number; signal?: AbortSignal; onRetry?: () => void },
): Promise<Result> {
  const started = Date.now();
  for (let failures = 0; ;) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof AgentError) || retries === 0) throw error;
      const mayRetry =
        error.code === 'session_busy'
          ? Date.now() - started < BUSY_PATIENCE_MS
          : isPassing(error) && failures++ < retries;
      if (!mayRetry) throw error;
      const backoff = FIRST_BACKOFF_MS * 2 ** failures * (0.5 + Math.random() / 2);
      await wait(Math.max(backoff, (error.retryAfterSeconds ?? 0) * 1000), signal);
      signal?.throwIfAborted();
      onRetry?.();
    }
  }
}

function isPassing({ status, code, retryAfterSeconds = 0 }: AgentError): boolean {
  if (LASTING.includes(code) || retryAfterSeconds > LONGEST_WAIT_SECONDS) return false;
  return mayPass(status);
}

export function mayPass(status: number): boolean {
  return status === 0 || status === 429 || (status >= 500 && status !== 501);
}

export function wait(milliseconds: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(end, milliseconds);
    signal?.addEventListener('abort', end);
    function end(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    }
  });
}
