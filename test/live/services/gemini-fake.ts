import { DEFAULT_MODEL } from '../../../shared/agent/model/model-settings.js';
import { startGeminiServer } from '../../../shared/testing/gemini-server.js';

const KEY = 'loopback-key';

const refuse = (code, status, message) => ({
  status: code,
  raw: JSON.stringify({ error: { code, message, status } }),
});

/** A model that would call a tool whenever it may, unless it has just had a tool's answer. */
function respond({ model, headers, body }) {
  const { contents, tools, toolConfig, generationConfig } = body;
  if (headers['x-goog-api-key'] !== KEY)
    return refuse(400, 'INVALID_ARGUMENT', 'API key not valid.');
  if (model !== DEFAULT_MODEL) return refuse(404, 'NOT_FOUND', `models/${model} is not found.`);
  const files = contents.flatMap(({ parts }) => parts).flatMap((part) => part.inlineData ?? []);
  if (
    files.some(
      ({ mimeType, data }) => mimeType === 'application/pdf' && !atob(data).includes('/Page'),
    )
  )
    return refuse(400, 'INVALID_ARGUMENT', 'The document has no pages.');
  if (generationConfig?.maxOutputTokens < 10) return { parts: [], finishReason: 'MAX_TOKENS' };

  const mode = toolConfig?.functionCallingConfig?.mode;
  const [tool] = tools?.[0].functionDeclarations ?? [];
  const hasResult = contents.at(-1).parts.some((part) => part.functionResponse);
  return tool && (mode === 'ANY' || (mode !== 'NONE' && !hasResult))
    ? { parts: [{ functionCall: { name: tool.name, args: { orderId: 'A-17' } } }] }
    : { parts: [{ text: 'This is an answer in a few words.' }] };
}

export async function startGeminiFake(defer) {
  const server = await startGeminiServer(respond);
  defer('a loopback server', server.close);
  return {
    met: 'a fake',
    environment: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: server.url },
  };
}
