import type { AgentError } from '../client/index.js';
import { mayPass, wait } from '../client/with-retries.js';
import { labelFailure, type ChatState, type Failure } from './chat-state.js';
import type { Emit } from './events.js';

const RECOVER_MS = 5000;

/** Shows a failure and tells the page. One that `recovers` is tried again by itself. */
export function reportFailure(
  state: ChatState,
  error: unknown,
  { retry, recovers, file }: Omit<Failure, 'label'>,
  chat: { signal: AbortSignal; pollMs?: number; emit: Emit; onChange: () => void },
): void {
  const { signal, pollMs = RECOVER_MS, emit, onChange } = chat;
  const label = labelFailure(error, file !== undefined);
  const again = (): unknown => {
    state.failure = undefined;
    onChange();
    return retry?.();
  };
  const isNews = !recovers || state.failure?.label !== label;
  const failure = (state.failure = { label, file, retry: retry && again, recovers });
  onChange();
  if (isNews) emit('surehand-error', { error: error as Error });
  if (!recovers || !mayPass((error as AgentError).status ?? 0)) return;
  void wait(pollMs, signal).then(() => state.failure === failure && !signal.aborted && retry?.());
}
