import type { Tool } from '@modelcontextprotocol/client';
import { connectMcp } from '../../shared/import/define-mcp-server.js';
import { variableOf } from '../../shared/import/operation.js';
import {
  readCandidates,
  type Candidate,
  type ImportedApi,
  type ImportOptions,
} from './imported.js';
import { nameParameters } from './names.js';
import { asProse } from './schema/node.js';
import { openSchema } from './schema/open-references.js';
import { SchemaReader } from './schema/schema-reader.js';
import { open } from './schema/shape.js';

const TIMEOUT_MS = 30_000;

/** A server's annotations are its own word, so nothing here reads them. */
export async function readMcp(
  url: URL,
  token: string | undefined,
  options: ImportOptions,
): Promise<ImportedApi> {
  const tools = await listTools(url, token).catch((cause: Error) => {
    const hint = token ? '' : ` If it needs a token, set ${variableOf(options.name, 'TOKEN')}.`;
    throw new Error(`${url.origin} did not list its tools: ${cause.message}.${hint}`, { cause });
  });
  const taken = { request: new Set(['RegExp']), result: new Set<string>() };

  async function toCandidate(tool: Tool): Promise<Candidate> {
    const { name, title, inputSchema, outputSchema = {} } = tool;
    const requests = new SchemaReader(await openSchema(inputSchema), 'request', taken.request);
    const results = new SchemaReader(await openSchema(outputSchema), 'result', taken.result);
    const read: Candidate['read'] = () => {
      const input = open(requests.read(inputSchema));
      if (input.kind !== 'object') throw new Error('its input is not one object');
      const names = nameParameters(input.fields.map((field) => field.name));
      const fields = input.fields.map((field, index) => ({ ...field, name: names[index] ?? '' }));
      const own = input.fields.map((field, index) => [names[index] ?? '', field.name] as const);
      return {
        description: asProse(tool.description, 1000) || asProse(title ?? name, 300) || 'A tool.',
        settings: {
          tool: name,
          names: Object.fromEntries(own.filter(([to, from]) => to !== from)),
        },
        parameters: { kind: 'object', fields },
        result: results.read(outputSchema),
      };
    };
    return { id: name, place: name, read };
  }

  const distinct = new Map(tools.map((tool) => [tool.name, tool]));
  const candidates = await Promise.all([...distinct.values()].map(toCandidate));
  // A query or a password may be a secret, which must stay out of the code.
  const isPlain = url.href === url.origin + url.pathname;
  return {
    ...readCandidates(candidates, options),
    define: 'defineMcpServer',
    settings: { name: options.name, url: isPlain ? url.href : undefined },
    needsToken: token !== undefined,
  };
}

async function listTools(url: URL, token: string | undefined): Promise<Tool[]> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const client = await connectMcp(url, token, signal);
  try {
    return (await client.listTools(undefined, { signal })).tools;
  } finally {
    await client.close();
  }
}
