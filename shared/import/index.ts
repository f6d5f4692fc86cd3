export { defineApi } from './http/define-api.js';
export { isFailure, typeOf, type Operation, type OperationOptions } from './operation.js';
export {
  defineImportedToolset,
  type ImportedToolsetDefinition,
} from './toolset/define-imported-toolset.js';
export type { OperationRules } from './toolset/rules.js';
