// An entry of its own, so that an imported HTTP API does not load the MCP client.
export { defineMcpServer } from './define-mcp-server.js';
