import { defineAgent, type Agent } from '../../../shared/agent/define-agent.js';
import { serveAgent } from '../../../shared/agent/serve-agent.js';
import { backendAuth } from '../../../shared/auth/backend-auth.js';
import type { Handler } from '../../../shared/http/create-handler.js';

/** The agent with the trial's model, and without the options that are there for a real one. */
export function defineTrial({ options }: Agent, baseUrl: string): Handler {
  const { context, checkReply, onTurn, authenticate, ...kept } = options;
  const believe = backendAuth();
  return serveAgent(
    defineAgent({
      ...kept,
      gemini: { apiKey: 'trial', enterprise: false, vertexai: false, httpOptions: { baseUrl } },
      // Only a trusted caller is shown the calls.
      async authenticate(request) {
        const identity = await ((request.headers.authorization && authenticate) || believe)(
          request,
        );
        return identity && { ...identity, trusted: true };
      },
    }),
  );
}
