import type { Handler } from '../http/create-handler.js';
import { checkSettings } from '../http/settings.js';
import { takeOverServer } from '../http/take-over-server.js';
import { listUrlVariables } from '../toolbox/tool-url.js';
import type { Agent } from './define-agent.js';
import { checkCredentials } from './model/gemini.js';

/** The handler of the agent's built function. */
export function serveAgent(agent: Agent): Handler {
  const urls = listUrlVariables(agent.tools);
  const bucket = agent.options.files ? ['SUREHAND_BUCKET'] : [];
  checkSettings([...(agent.cloud.secrets ?? []), ...urls, ...bucket], () =>
    checkCredentials(agent.options.gemini),
  );
  return takeOverServer(agent.builtHandler);
}
