import type * as z from 'zod';
import type {
  Awaitable,
  HandlerContext,
  ToolDefinition,
} from '../../tool/definition/tool-definition.js';
import type { Prerequisite } from '../../tool/definition/tool-types.js';

/** A function for each parameter that code gives, nested as the arguments are. */
export type Fill<Args> = {
  [Key in keyof Args]?:
    | ((context: HandlerContext) => Awaitable<Args[Key] | undefined>)
    | (NonNullable<Args[Key]> extends infer Inner
        ? Inner extends Record<string, unknown>
          ? Fill<Inner>
          : never
        : never);
};

/** What the user's file says of one operation: any option of `defineTool`, and two more. */
export interface OperationRules<Args extends Record<string, unknown>, Result> extends Partial<
  Omit<ToolDefinition<z.ZodType<Args>, readonly Prerequisite[]>, 'parameters'>
> {
  /** In place of the document's. What it gives is sent, with what `fill` adds. */
  parameters?: z.ZodType<Partial<Args>>;
  /** Takes parameters from the context, and hides them from the model. Giving nothing refuses the call. */
  fill?: Fill<Args>;
  /** Chooses what the model gets of the result. */
  select?(result: Result): unknown;
}
