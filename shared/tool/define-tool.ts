import type * as z from 'zod';
import { takeAsText } from '../coerce/take-as-text.js';
import type { Outcome } from '../result/envelope.js';
import { answerRequest } from './answers/answer-request.js';
import { checkOptionNames } from './definition/check-option-names.js';
import type {
  AnyDefinition,
  ConfirmAnswer,
  ToolDefinition,
  ToolParameters,
} from './definition/tool-definition.js';
import type { Prerequisite, ResultIn } from './definition/tool-types.js';
import type { Tool } from './definition/tool.js';
import { beginInvocation } from './invocation/invocation.js';
import { buildManifest } from './manifest/build-manifest.js';

const OPTIONS = Object.keys({
  name: true,
  description: true,
  parameters: true,
  remember: true,
  after: true,
  from: true,
  budget: true,
  logOnly: true,
  roles: true,
  guests: true,
  readOnly: true,
  idempotent: true,
  timeoutSeconds: true,
  cloud: true,
  check: true,
  lock: true,
  confirm: true,
  recover: true,
  cancel: true,
  sweep: true,
  run: true,
} satisfies Record<keyof ToolDefinition, true>);

/**
 * Declares a tool. Its Gemini declaration, argument repair, HTTP function and cloud permissions
 * all follow from this. A mistake in the definition throws here, and so fails the build.
 *
 * @example
 * export default defineTool({
 *   name: 'trackOrder',
 *   description: 'Says where an order is.',
 *   parameters: z.object({ orderId: z.string() }),
 *   readOnly: true,
 *   run: async ({ orderId }) => success(await findOrder(orderId)),
 * });
 */
export function defineTool<
  Parameters extends ToolParameters,
  const After extends readonly Prerequisite[] = readonly Prerequisite[],
  Answer extends Outcome = Outcome,
  LateAnswer extends Outcome | undefined = Answer | undefined,
  Name extends string = string,
  Asked extends ConfirmAnswer = ConfirmAnswer,
>(
  definition: ToolDefinition<Parameters, After, Answer, LateAnswer, Name, Asked>,
): Tool<z.input<Parameters>, ResultIn<Answer | LateAnswer>, Name> {
  return createTool(definition, []);
}

/** For the builders of record tools and imported ones, whose definitions have `ownOptions` too. */
export function createTool(definition: AnyDefinition, ownOptions: string[]): Tool {
  const owner = `Tool ${JSON.stringify(definition.name)}`;
  checkOptionNames(owner, definition, [...OPTIONS, ...ownOptions]);
  const manifest = buildManifest(definition);
  const defined = { tool: definition, manifest };
  return Object.freeze<Tool>({
    kind: 'surehand.tool',
    manifest,
    cloud: definition.cloud ?? {},
    parameters: takeAsText(definition.parameters),
    answer: (route, request, scope) =>
      answerRequest(route, beginInvocation(defined, request, scope)),
    sweep: definition.sweep?.bind(definition),
  });
}

/** Defines a tool when it is first used. An agent reads every manifest, so a mistake still fails the build. */
export function createLazyTool(
  known: Pick<AnyDefinition, 'name' | 'cloud' | 'sweep'>,
  create: () => Tool,
): Tool {
  let tool: Tool | undefined;
  return Object.freeze<Tool>({
    kind: 'surehand.tool',
    name: known.name,
    cloud: known.cloud ?? {},
    sweep: known.sweep?.bind(known),
    get manifest() {
      return (tool ??= create()).manifest;
    },
    get parameters() {
      return (tool ??= create()).parameters;
    },
    answer: (...request) => (tool ??= create()).answer(...request),
  });
}
