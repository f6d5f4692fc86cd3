import { defineAgent } from 'surehand/agent';
import tools from './tools.js';

export default defineAgent({
  tools: [tools],
  audit: { roles: ['staff'] },
  files: { perUserPerDay: 10_000 },
  limits: { messagesPerMinute: 1_000_000 },
});
