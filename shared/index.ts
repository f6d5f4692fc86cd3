export { coerceArgs, type CoerceResult, type Repair } from './coerce/coerce-args.js';
export { defineField, type FieldDefinition } from './coerce/schema/define-field.js';
export type { Handler as HttpHandler } from './http/create-handler.js';
export type { Log } from './http/log.js';
export { failure, noData, pending, success, unknownOutcome } from './result/envelope.js';
export type {
  Display,
  Envelope,
  ErrorCode,
  Failure,
  Guidance,
  HandOver,
  Identified,
  Issue,
  NeedsConfirmation,
  NoData,
  Outcome,
  Pending,
  Success,
  UnknownOutcome,
} from './result/envelope.js';
export type { CloudSettings } from './tool/definition/cloud-settings.js';
export { defineTool } from './tool/define-tool.js';
export { defineToolset, type ToolsetDefinition } from './tool/define-toolset.js';
export type { Toolset } from './tool/definition/tool.js';
export type { CardExpiry } from './tool/fields/card-expiry.js';
export type { CardNumber } from './tool/fields/card-number.js';
export { formatMoney } from './tool/fields/format-money.js';
export type { UserFile } from './tool/fields/file.js';
export type { IdKeyOptions } from './tool/fields/id-key.js';
export * as fields from './tool/fields/index.js';
export type { Money, MoneyOptions } from './tool/fields/money.js';
export { toIdKey, type RecordId } from './tool/keys/id-keys.js';
export type { ToolManifest } from './tool/protocol/manifest.js';
export type { Approval } from './tool/protocol/approval.js';
export { defineGetTool, type GetToolDefinition } from './tool/records/define-get-tool.js';
export {
  defineListTool,
  type ListToolDefinition,
  type ListPage,
} from './tool/records/define-list-tool.js';
export { defineLookupTool, type LookupToolDefinition } from './tool/records/define-lookup-tool.js';
export { defineRelation } from './tool/records/define-relation.js';
export type { RelatedRecord, RelationDefinition } from './tool/definition/related-record.js';
export type { RecordItem } from './tool/records/record-tool.js';
export {
  defineDeleteTool,
  type DeleteToolDefinition,
} from './tool/records/writes/define-delete-tool.js';
export { defineSaveTool, type SaveToolDefinition } from './tool/records/writes/define-save-tool.js';
export type { Step, StepOptions } from './tool/definition/step.js';
export type { Tool } from './tool/definition/tool.js';
export type {
  Budget,
  HandlerContext,
  Question,
  RunContext,
  HandlerContext as ToolContext,
  ToolDefinition,
  ToolParameters,
} from './tool/definition/tool-definition.js';
export type { AsJson, Prerequisite, ResultIn } from './tool/definition/tool-types.js';
export {
  defineWebhook,
  type Webhook,
  type WebhookContext,
  type WebhookDefinition,
} from './webhook/define-webhook.js';
export { webhookUrl } from './webhook/webhook-url.js';
