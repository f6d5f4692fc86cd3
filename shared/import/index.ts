export { defineApi } from './http/define-api.js';
export { typeOf, type Operation, type OperationOptions } from './operation.js';
export { isFailure } from '../result/envelope.js';
export {
  defineImportedToolset,
  type ImportedToolsetDefinition,
} from './toolset/define-imported-toolset.js';
export type { OperationRules } from './toolset/define-operation-tool.js';
