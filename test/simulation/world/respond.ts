/** What `fetch` gives. A real `Response` is slow to make and read, so only a stream gets one. */
export function respond(text: string, { status = 200, headers = {}, streamed = false } = {}) {
  if (streamed) return new Response(text, { status, headers });
  const all = new Map(Object.entries({ 'content-type': 'application/json', ...headers }));
  return { ok: status < 300, status, headers: all, json: async () => JSON.parse(text) };
}
