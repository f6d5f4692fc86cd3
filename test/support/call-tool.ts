import { rootLog } from '../../shared/http/log.js';
import { readTrace } from '../../shared/http/trace.js';

export function callTool(tool, args, context = {}) {
  const scope = { signal: new AbortController().signal, log: rootLog, trace: readTrace({}) };
  return tool.call({ args, context: { userId: 'demo', ...context } }, scope);
}
