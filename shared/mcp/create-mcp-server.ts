import { randomUUID } from 'node:crypto';
import {
  fromJsonSchema,
  McpServer,
  type CallToolResult,
  type jsonSchemaValidator,
} from '@modelcontextprotocol/server';
import type { Identity } from '../auth/identity.js';
import { maskCardsInData } from '../cards/mask-cards.js';
import { splitEnvelope, unknownOutcome, type Envelope } from '../result/envelope.js';
import type { CallScope, Tool } from '../tool/definition/tool.js';
import { withoutMemory } from '../tool/manifest/remembered-parameters.js';
import { splitResponse } from '../tool/protocol/protocol.js';
import { forbidden } from '../tool/protocol/refusals.js';
import { cutResult } from '../toolbox/cut-result.js';
import { unavailable } from '../toolbox/send-call.js';
import { MOST_MANIFEST_CHANGES, type Toolbox } from '../toolbox/toolbox.js';
import { cutDepth } from '../values/json.js';

type Scope = Omit<CallScope, 'signal'> & { hideCards?: boolean };

// Clients are shown the strict schema, but the tool gets the arguments as they came, to repair.
const acceptAnything: jsonSchemaValidator = {
  getValidator: () => (data) => ({ valid: true, data: data as never, errorMessage: undefined }),
};

/** A server for one request of one caller. */
export function createMcpServer(
  toolbox: Toolbox,
  listOffered: () => Tool[],
  { userId, roles, claims, locale, timeZone }: Identity,
  scope: Scope,
): McpServer {
  // By default the SDK promises notifications, and holds a billed request open for them.
  const capabilities = { tools: { listChanged: false } };
  const server = new McpServer({ name: 'surehand', version: '1' }, { capabilities });
  async function call(name: string, args: unknown): Promise<Envelope> {
    const context = { userId, roles, claims, locale, timeZone, idempotencyKey: randomUUID() };
    for (let changes = 0; changes <= MOST_MANIFEST_CHANGES; changes++) {
      const tool = listOffered().find(({ manifest }) => manifest.name === name);
      if (!tool) return forbidden();
      let answer = await toolbox.send(tool, 'run', { args, context }, scope);
      if (answer === 'lost' && !tool.manifest.readOnly) {
        // The tool runs it again if it is idempotent, and otherwise only looks it up.
        const again = { args, context: { ...context, repeated: true } };
        answer = await toolbox.send(tool, 'run', again, scope);
        if (typeof answer === 'string' || answer.status === 'Error') return unknownOutcome();
      }
      if (typeof answer === 'string') break;
      if (!answer.outdated) return splitResponse(answer).envelope;
    }
    return splitResponse(unavailable(name)).envelope;
  }

  for (const tool of listOffered()) {
    const { name, description, readOnly } = tool.manifest;
    const inputSchema = fromJsonSchema(
      withoutMemory(tool.manifest) as Record<string, unknown>,
      acceptAnything,
    );
    server.registerTool(
      name,
      { description, inputSchema, annotations: { readOnlyHint: readOnly } },
      async (args) => present(await call(name, args), scope),
    );
  }
  return server;
}

function present(answer: Envelope, { hideCards = true }: Scope): CallToolResult {
  const { forModel } = splitEnvelope(answer);
  const envelope = cutResult(
    hideCards ? (maskCardsInData(cutDepth(forModel)) as Envelope) : forModel,
  );
  return {
    content: [{ type: 'text', text: JSON.stringify(envelope) }],
    structuredContent: { ...envelope },
    isError: envelope.status === 'Error',
  };
}
