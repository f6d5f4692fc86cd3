import { createLazyTool } from '../../tool/define-tool.js';
import { defineToolset, type ToolsetDefinition } from '../../tool/define-toolset.js';
import { checkOptionNames } from '../../tool/definition/check-option-names.js';
import type { Awaitable, HandlerContext } from '../../tool/definition/tool-definition.js';
import type { Toolset } from '../../tool/definition/tool.js';
import { pick } from '../../values/pick.js';
import type { Operation, OperationCore } from '../operation.js';
import { defineOperationTool, type Rules, type OperationRules } from './define-operation-tool.js';

const MOST_DECLARED = 20;
const OPTIONS = 'name operations tools fill token instructions onDemand cloud'.split(' ');

export interface ImportedToolsetDefinition<
  Operations extends Record<string, Operation>,
> extends Omit<ToolsetDefinition, 'tools'> {
  operations: Operations;
  /** Rules by operation, or `false` to leave one out. A tool is for the role `staff` until it has `roles`. */
  tools?: {
    [Name in keyof Operations]?: Operations[Name] extends Operation<infer Args, infer Result>
      ? OperationRules<Extract<Args, Record<string, unknown>>, Result> | false
      : never;
  };
  /** For each operation that has such a parameter. A tool with `roles` must have them all. */
  fill?: Record<string, (context: HandlerContext) => unknown>;
  /** Gives the credential for a call, as from OAuth, in place of the variable such as `SHOP_TOKEN`. */
  token?: (context: HandlerContext) => Awaitable<string>;
}

/**
 * Makes a toolset of imported operations. Each is for staff, and asks before it writes.
 *
 * @example
 * export default defineImportedToolset({
 *   name: 'shop',
 *   operations,
 *   tools: { listOrders: { roles: [], fill: { customerId: ({ userId }) => userId } } },
 * });
 */
export function defineImportedToolset<Operations extends Record<string, Operation>>(
  definition: ImportedToolsetDefinition<Operations>,
): Toolset {
  const { name, operations, fill = {}, token, instructions, cloud } = definition;
  const owner = `Toolset ${JSON.stringify(name)}`;
  checkOptionNames(owner, definition, OPTIONS);
  const given = (definition.tools ?? {}) as Record<string, Partial<Rules> | false | undefined>;
  const lost = Object.keys(given).find((key) => !Object.hasOwn(operations, key));
  if (lost) throw new Error(`${owner} has rules for ${lost}, which is not among its operations.`);

  function shareFill(core: OperationCore, { roles, guests }: Partial<Rules>): typeof fill {
    const has = (one: OperationCore, key: string): boolean => key in one.parameters().shape;
    const keys = Object.keys(fill).filter((key) => {
      // An open tool that had lost the parameter would reach every customer.
      if (roles || guests || has(core, key)) return true;
      if (Object.values(operations).some((other) => has(other.core, key))) return false;
      throw new Error(`${owner} fills ${key}, which none of its operations has.`);
    });
    return pick(fill, keys);
  }

  const tools = Object.entries(operations).flatMap(([key, { core }]) => {
    const own = given[key] ?? {};
    if (own === false) return [];
    const rules = { ...own, name: own.name ?? key };
    return createLazyTool(rules, () => {
      const filled = { ...shareFill(core, own), ...own.fill };
      return defineOperationTool(core, { ...rules, fill: filled }, token);
    });
  });
  const { onDemand = tools.length > MOST_DECLARED } = definition;
  return defineToolset({ name, tools, instructions, onDemand, cloud });
}
