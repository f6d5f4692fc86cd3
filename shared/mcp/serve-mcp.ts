import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { backendAuth } from '../auth/backend-auth.js';
import { identify, issuerOf, type Authenticate } from '../auth/identity.js';
import { allowOrigin, originNotAllowed } from '../http/allow-origin.js';
import {
  createHandler,
  methodNotAllowed,
  routeNotFound,
  sendJson,
  type Handler,
} from '../http/create-handler.js';
import { readJson } from '../http/read-body.js';
import { checkSettings } from '../http/settings.js';
import { takeOverServer } from '../http/take-over-server.js';
import { listTools } from '../tool/define-toolset.js';
import type { Tool, Toolset } from '../tool/definition/tool.js';
import { mayCall, mcpMayOffer } from '../tool/protocol/manifest.js';
import { listUrlVariables } from '../toolbox/tool-url.js';
import { Toolbox } from '../toolbox/toolbox.js';
import { createMcpServer } from './create-mcp-server.js';
import { describeResource, METADATA_PATH, pointToMetadata } from './sign-in.js';

/** Those of an agent's options that its MCP function shares. */
interface McpOptions {
  tools: (Tool | Toolset)[];
  authenticate?: Authenticate;
  allowedOrigins?: string[];
  hideCards?: boolean;
  audit?: object;
}

/** The handler of the MCP function: the agent's tools and authentication, without its conversations. */
export function serveMcp({ options }: { options: McpOptions }): Handler {
  const isAudited = options.audit !== undefined;
  const offered = listTools(options.tools).filter((tool) =>
    mcpMayOffer(tool.toolset?.tools ?? [tool], isAudited),
  );
  checkSettings(listUrlVariables(offered));
  const toolbox = new Toolbox(offered);
  const authenticate = options.authenticate ?? backendAuth();
  const issuer = issuerOf(authenticate);

  const handler = createHandler(async (exchange) => {
    const { request, response, path, log, trace } = exchange;
    if (allowOrigin(exchange, options.allowedOrigins)) return;
    const { origin } = request.headers;
    // The protocol requires this, against DNS rebinding.
    if (origin !== undefined && !options.allowedOrigins?.includes(origin)) {
      throw originNotAllowed();
    }
    if (issuer && path === METADATA_PATH) {
      if (request.method !== 'GET') throw methodNotAllowed(['GET']);
      return sendJson(response, 200, describeResource(request, issuer));
    }
    if (path !== '') throw routeNotFound();
    if (request.method !== 'POST') throw methodNotAllowed(['POST']);

    const identity = await identify(request, authenticate).catch((error: unknown) => {
      throw issuer ? pointToMetadata(error, request) : error;
    });
    const body = await readJson(request);
    const listOffered = (): Tool[] =>
      toolbox.tools.filter(
        (tool) => mcpMayOffer([tool], isAudited) && mayCall(tool.manifest, identity),
      );
    const { name = '' } = (body as { params?: { name?: string } } | null)?.params ?? {};
    toolbox.wakeLikely({ tools: listOffered(), text: '', recent: [name] }, log);
    const scope = { log, trace, hideCards: options.hideCards };
    const protocol = createMcpHandler(() => createMcpServer(toolbox, listOffered, identity, scope));
    await toNodeHandler(protocol)(request, response, body);
  });
  return takeOverServer(handler);
}
