import { logFault } from '../../http/log.js';
import { failure, success, unknownOutcome, type Outcome } from '../../result/envelope.js';
import { createTool } from '../../tool/define-tool.js';
import type {
  AnyDefinition,
  Awaitable,
  HandlerContext,
  ToolParameters,
  ToolDefinition,
} from '../../tool/definition/tool-definition.js';
import type { Tool } from '../../tool/definition/tool.js';
import type { OperationCore, Values } from '../operation.js';
import { fillIn, findRival, listFillers, omitPath, type Filler } from './fill.js';
import { summarizeCall } from './summarize-call.js';
import type * as z from 'zod';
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

export type Rules = OperationRules<Values, unknown> & { name: string };
export type GiveToken = (context: HandlerContext) => Awaitable<string>;

export function defineOperationTool(core: OperationCore, rules: Rules, token?: GiveToken): Tool {
  const { name, description = core.description, readOnly = core.readOnly } = rules;
  const { roles = rules.guests ? [] : ['staff'], fill = {}, timeoutSeconds } = rules;
  // A handler of the user's may not pass the key on.
  const { idempotent = core.idempotent && !rules.run } = rules;
  const fillers = listFillers(fill);
  const filled = fillers.map(({ path }) => path.join('.'));

  async function run(args: Values, context: HandlerContext): Promise<Outcome> {
    const { idempotencyKey: key, signal, log } = context;
    let credential: string | undefined;
    try {
      credential = token && ((await token(context)) || undefined);
      // The variable is no fallback, since it may reach more than this user's own token does.
      if (token && !credential) throw new Error('It gave no token.');
    } catch (error) {
      logFault(log, "A toolset's token function threw", error);
      return failure('unavailable', `${name} has no credential for this call.`);
    }
    try {
      const outcome = await core.send(args, {
        key,
        signal,
        readOnly,
        timeoutSeconds,
        token: credential,
      });
      return outcome.status === 'Success' ? await select(outcome.result, rules, context) : outcome;
    } catch (error) {
      const { message } = error as Error;
      log.warn('An imported operation has no answer', { reason: message });
      return readOnly ? failure('unavailable', message, { retryable: true }) : unknownOutcome();
    }
  }

  const definition: AnyDefinition = {
    ...rules,
    description,
    parameters: hideFilled(core, rules, fillers),
    roles,
    readOnly,
    idempotent,
    confirm:
      rules.confirm?.bind(rules) ??
      (readOnly ? undefined : (args) => summarizeCall({ name, description }, args, filled)),
    // Unbound, since its source shows whether it takes steps.
    run: rules.run ?? run,
    async completeArguments(given, context) {
      const rival = findRival(given, fillers);
      if (rival) return failure('invalid_arguments', `Leave out the key "${rival}".`);
      const args = await fillIn(given, fillers, context);
      if (!args) return failure('forbidden', `${name} needs a value that this user does not have.`);
      try {
        if (!rules.run) core.check?.(args);
        return { args };
      } catch (error) {
        return failure('invalid_arguments', (error as Error).message);
      }
    },
  };
  return createTool(definition, ['fill', 'select', 'completeArguments']);
}

function hideFilled(core: OperationCore, rules: Rules, fillers: Filler[]): ToolParameters {
  const declared = core.parameters();
  const paths = fillers.map(({ path }) => path);
  const lost = paths.find((path) => !omitPath(declared, path));
  if (lost)
    throw new Error(`Tool "${rules.name}" fills ${lost.join('.')}, which it does not have.`);
  const hidden = rules.parameters ? [] : core.hidden.map((name) => [name]);
  return [...paths, ...hidden].reduce(
    (schema, path) => (omitPath(schema, path) as ToolParameters | undefined) ?? schema,
    rules.parameters ?? declared,
  );
}

/** The call has been made, so an answer of another shape must not fail it, nor get past whole. */
async function select(result: unknown, rules: Rules, { log }: HandlerContext): Promise<Outcome> {
  try {
    return success(rules.select ? await rules.select(result) : result);
  } catch (error) {
    logFault(log, "An operation's select threw", error);
    return success(null, { instructions: ['The call worked, but its result cannot be shown.'] });
  }
}
