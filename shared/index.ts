export { coerceArgs, type CoerceResult, type Repair } from './coerce/coerce-args.js';
export { failure, noData, success, unknownOutcome } from './result/envelope.js';
export type { Envelope, Failure, Issue, Outcome } from './result/envelope.js';
export type { CloudSettings } from './tool/cloud-settings.js';
export { defineTool } from './tool/define-tool.js';
export type { Tool } from './tool/tool.js';
export type { ToolContext, ToolDefinition } from './tool/tool-definition.js';
