export { HttpProblem } from '../http/problem.js';
export type { AgentOptions } from './agent-options.js';
export { backendAuth } from './auth/backend-auth.js';
export type { Authenticate, Identity } from './auth/identity.js';
export { defineAgent, type Agent } from './define-agent.js';
