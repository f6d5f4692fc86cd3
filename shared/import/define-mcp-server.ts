import {
  Client,
  StreamableHTTPClientTransport,
  type CallToolResult,
} from '@modelcontextprotocol/client';
import type * as z from 'zod';
import { success, type Failure, type Success } from '../result/envelope.js';
import {
  createOperation,
  hideCredentials,
  readBaseUrl,
  readJsonOrText,
  readToken,
  refusal,
  unreached,
  type SendOptions,
  type Operation,
  type OperationDefinition,
  type Values,
} from './operation.js';

// JSON-RPC's codes for a request that was not understood, and so not run.
const NOT_RUN = [-32700, -32600, -32601, -32602];

/** For the code that `surehand import mcp` writes. It gives the function that declares each tool. */
export function defineMcpServer(server: { name: string; url?: string }) {
  return <Parameters extends z.ZodObject, Result = unknown>(
    definition: OperationDefinition<Parameters, Result> & { tool: string },
  ): Operation<z.input<Parameters>, Result> => {
    const { tool, description, parameters, names = {} } = definition;
    const rename = (args: Values): Values =>
      Object.fromEntries(Object.entries(args).map(([key, value]) => [names[key] ?? key, value]));
    return createOperation({
      description,
      parameters,
      readOnly: false,
      idempotent: false,
      hidden: [],
      send: (args, call) => send(server, { name: tool, arguments: rename(args) }, call),
    });
  };
}

/** The client follows a redirect only within the origin. */
export async function connectMcp(
  url: URL,
  token: string | undefined,
  signal: AbortSignal,
): Promise<Client> {
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  const client = new Client(
    { name: 'surehand', version: '1' },
    { versionNegotiation: { mode: 'auto' } },
  );
  const transport = new StreamableHTTPClientTransport(url, { requestInit: { headers } });
  await client.connect(transport, { signal }).catch((error: Error) => {
    throw new Error(hideCredentials(error.message, [token]));
  });
  return client;
}

async function send(
  { name, url }: { name: string; url?: string },
  request: { name: string; arguments: Values },
  call: SendOptions,
): Promise<Success | Failure> {
  const token = readToken(name, call);
  const hide = (text: string): string => hideCredentials(text, [token]);
  let client: Client;
  try {
    client = await connectMcp(readBaseUrl(name, url), token, call.signal);
  } catch (error) {
    return unreached(name, error, call);
  }
  try {
    // The signal is the deadline, so the client's own is put out of reach.
    const answer = await client.callTool(request, { signal: call.signal, timeout: 3_600_000 });
    const text = hide(readContent(answer));
    if (answer.isError) return refusal(name, text);
    const { structuredContent: data } = answer;
    return success(readJsonOrText(data === undefined ? text : hide(JSON.stringify(data))));
  } catch (error) {
    const { code = 0, status = 0, message } = error as Error & { code?: number; status?: number };
    if (status >= 400 && status < 500) return refusal(name, hide(message), status);
    if (NOT_RUN.includes(code)) return refusal(name, hide(message));
    // eslint-disable-next-line preserve-caught-error -- The cause may quote the credential.
    throw new Error(`${name} gave no answer: ${hide(message)}`);
  } finally {
    await client.close().catch(() => {});
  }
}

function readContent({ content }: CallToolResult): string {
  const texts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource' && 'text' in part.resource) return part.resource.text;
    return part.type === 'resource_link' ? part.uri : `[${part.type}, left out]`;
  });
  return texts.join('\n');
}
