/** The data of the agent's server-sent events, each of which is one line of JSON. */
export async function* readEvents(body: ReadableStream<Uint8Array>): AsyncGenerator<unknown> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let unfinished = '';
  try {
    for (;;) {
      // To the caller, a connection that broke is a stream that ended early.
      const chunk = await reader.read().catch(() => undefined);
      if (!chunk || chunk.done) return;
      const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split('\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines) if (line.startsWith('data:')) yield JSON.parse(line.slice(5));
    }
  } finally {
    reader.cancel().catch(() => {});
  }
}
