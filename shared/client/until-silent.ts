/** Aborts `attempt` when the caller does, or when it has not called `onBytes` for so long. */
export async function untilSilent<Result>(
  milliseconds: number,
  signal: AbortSignal | undefined,
  attempt: (signal: AbortSignal, onBytes: () => void) => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  let timer: ReturnType<typeof setTimeout> | undefined;
  function restart(): void {
    clearTimeout(timer);
    timer = setTimeout(abort, milliseconds);
  }
  signal?.addEventListener('abort', abort);
  restart();
  try {
    return await attempt(controller.signal, restart);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}
