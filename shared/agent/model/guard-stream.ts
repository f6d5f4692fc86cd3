import type { Fetch } from '@google/genai';

const NEWLINE = 0x0a;
const OPENING_BRACE = 0x7b;

/**
 * Gemini reports a failure mid-stream as a bare JSON object, which the client skips when it shares
 * a packet with an event. A line that starts with `{` is no event, so it fails the stream here.
 */
export function guardStream(send: Fetch): Fetch {
  return async (url, init) => {
    const response = await send(url, init);
    const streamed = (url instanceof Request ? url.url : String(url)).includes('alt=sse');
    if (!streamed || !response.ok || !response.body) return response;
    return new Response(response.body.pipeThrough(refuseBareObjects()), response);
  };
}

function refuseBareObjects(): TransformStream<Uint8Array, Uint8Array> {
  let previous = NEWLINE;
  let failed = false;
  return new TransformStream({
    transform(chunk, controller) {
      for (const byte of chunk) {
        failed ||= previous === NEWLINE && byte === OPENING_BRACE;
        previous = byte;
      }
      controller.enqueue(chunk);
    },
    flush() {
      if (failed) throw new Error('The stream ended in an error.');
    },
  });
}
