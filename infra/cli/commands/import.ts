import * as z from 'zod';
import { variableOf } from '../../../shared/import/operation.js';
import { plainLine } from '../../chat/plain-text.js';
import { UsageError } from '../../common/usage-error.js';
import { addToAgent } from '../../import/add-to-agent.js';
import type { ImportedApi, ImportOptions } from '../../import/imported.js';
import { readOpenApi } from '../../import/openapi/read-openapi.js';
import { readMcp } from '../../import/read-mcp.js';
import { writeImport } from '../../import/write-import.js';
import { loadEnvironment } from '../../project/load-environment.js';
import { defineCommand } from '../command.js';

export default defineCommand({
  options: {
    kind: {
      value: 'KIND',
      positional: true,
      help: 'openapi or mcp.',
      check: z.enum(['openapi', 'mcp'], 'must be openapi or mcp'),
    },
    source: {
      value: 'SOURCE',
      positional: true,
      help: "The document's file, in JSON or YAML, or the MCP server's URL.",
      check: z.string("must be the document's file, or the server's URL"),
    },
    name: {
      value: 'NAME',
      help: 'Names the toolset, its folder and its variables, as shop does SHOP_TOKEN.',
      check: z
        .string('is needed, as in --name shop')
        .regex(/^[A-Za-z][\w-]{0,39}$/, 'must be a letter, and up to 39 letters, digits, _ or -')
        .refine((name) => !/^(agent|mcp)$/i.test(name), 'belongs to another function'),
    },
    only: {
      value: 'A,B',
      help: 'The operations to import. Default: all',
      check: z
        .string()
        .transform((list) => list.split(',').flatMap((name) => name.trim() || []))
        .optional(),
    },
    add: { help: "List the toolset in the agent's tools.", check: z.boolean().default(false) },
  },
  async run({ kind, source, add, ...options }) {
    const root = process.cwd();
    const api = await (kind === 'mcp' ? readServer : readFile)(source, options);
    const lines = [...writeImport(root, api), ...addToAgent(root, options.name, add)];
    console.log(lines.map(plainLine).join('\n'));
  },
});

const isUrl = (source: string): boolean => /^https?:\/\//i.test(source) && URL.canParse(source);

function readFile(file: string, options: ImportOptions): Promise<ImportedApi> {
  if (isUrl(file)) throw new UsageError('Download the document, and give its file.');
  return readOpenApi(file, options);
}

function readServer(url: string, options: ImportOptions): Promise<ImportedApi> {
  if (!isUrl(url)) throw new UsageError("The server's URL must start with http:// or https://.");
  const token = loadEnvironment(process.cwd(), process.env)[variableOf(options.name, 'TOKEN')];
  return readMcp(new URL(url), token, options);
}
