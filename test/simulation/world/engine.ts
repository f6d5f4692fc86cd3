// What an instance is made of. Each has its own copy, so that they share no variable and no clock.
export { defineAgent } from '../../../shared/agent/index.js';
export { backendAuth } from '../../../shared/auth/backend-auth.js';
export { NotDeliveredError, ToolGoneError } from '../../../shared/toolbox/remote-tool.js';
