import type { Handler } from '../http/create-handler.js';
import { takeOverServer } from '../http/take-over-server.js';
import type { Agent } from './define-agent.js';

/** The handler of the agent's built function. */
export function serveAgent(agent: Agent): Handler {
  return takeOverServer(agent.handler);
}
