import type { GeminiBody } from '../../shared/testing/check-request.js';

/** The agent's own tool. It is called only to take a request back. */
export const WITHDRAW = 'withdrawRequest';
/** The agent's own too. It is called before each new request, if it is declared. */
export const FIND = 'findTools';

interface Schema {
  type?: string;
  description?: string;
  format?: string;
  pattern?: string;
  enum?: unknown[];
  items?: Schema;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
}

export interface Parameter extends Pick<Schema, 'type' | 'format' | 'enum'> {
  name: string;
  description: string;
  pattern?: RegExp;
  example?: string;
  /** Required, or remembered and so required unless it is already known. */
  isNeeded: boolean;
  isList: boolean;
  isFile: boolean;
  /** It is a field of the parameter `body`, as an imported tool has. */
  isInBody?: boolean;
  /** The tool in whose results this key is found. */
  source?: Tool;
}

export interface Tool {
  name: string;
  description: string;
  parameters: Parameter[];
  /** Groups of parameters, of which one must be given whole. */
  alternatives: Parameter[][];
  prerequisites: Tool[];
}

/** What the declarations and the prompt's order rules say about the tools. */
export function readTools(body: GeminiBody): Tool[] {
  const declarations = body.tools?.flatMap((tool) => tool.functionDeclarations ?? []) ?? [];
  const tools = declarations
    .filter(({ name }) => name !== WITHDRAW && name !== FIND)
    .map(({ name = '', description = '', parametersJsonSchema }) =>
      readTool(name, description, parametersJsonSchema ?? {}),
    );
  const findTool = (name?: string): Tool | undefined => tools.find((tool) => tool.name === name);

  const prompt = body.systemInstruction?.parts?.map((part) => part.text).join('\n') ?? '';
  for (const [, first, second] of prompt.matchAll(/^- Call (\S+) before (\S+)\.$/gm)) {
    const prerequisite = findTool(first);
    if (prerequisite) findTool(second)?.prerequisites.push(prerequisite);
  }
  for (const tool of tools) {
    // Calls are made one at a time here, so none need say which call of a prerequisite it follows.
    const settled = tool.prerequisites.flatMap(({ parameters }) =>
      parameters.map(({ name }) => name),
    );
    tool.parameters = tool.parameters.filter(
      ({ name, isNeeded }) => isNeeded || !settled.includes(name),
    );
  }
  for (const parameter of tools.flatMap((tool) => tool.parameters)) {
    parameter.source = findTool(/\bfrom ([\w.:-]*\w)/.exec(parameter.description)?.[1]);
  }
  return tools;
}

/** A tool, and all that must be called before it. */
export function listChain(tool: Tool): Tool[] {
  const chain = new Set([tool]);
  for (const link of chain) link.prerequisites.forEach((earlier) => chain.add(earlier));
  return [...chain];
}

function readTool(name: string, description: string, schema: Schema): Tool {
  const list = ({ properties = {}, required = [] }: Schema): Parameter[] =>
    Object.entries(properties).map(([key, one]) => readParameter(key, one, required.includes(key)));
  const fields = list(schema.properties?.body ?? {}).map((field) => ({ ...field, isInBody: true }));
  const outer = list(schema).filter((each) => each.name !== 'body' || fields.length === 0);
  const parameters = [
    ...outer,
    ...fields.filter((field) => !schema.properties?.[field.name] || field.name === 'body'),
  ];
  const groups = /Give either ([^.]+)/.exec(schema.description ?? '')?.[1]?.split(/\bor\b/) ?? [];
  const alternatives = groups.map((group) =>
    group.split(/\W+/).flatMap((word) => parameters.filter((each) => each.name === word)),
  );
  return { name, description, parameters, alternatives, prerequisites: [] };
}

function readParameter(name: string, declared: Schema, isRequired: boolean): Parameter {
  const outer = { ...declared.anyOf?.find((branch) => branch.type !== 'null'), ...declared };
  const { description = '' } = outer;
  const schema = outer.items ?? outer;
  return {
    name,
    description,
    type: schema.type,
    format: schema.format ?? /\bFormat: ([\w-]+)\./.exec(schema.description ?? '')?.[1],
    enum: schema.enum,
    pattern: schema.pattern ? compilePattern(schema.pattern) : undefined,
    example: /Example: "?(.+?)"?(?:\.?$|\.\s|\s(?=Leave out|Remembered))/.exec(description)?.[1],
    isNeeded: isRequired || description.includes('Leave out if already known.'),
    isList: outer.type === 'array',
    isFile: schema.pattern?.includes('<FILE_') ?? false,
  };
}

/** A schema's pattern has lost its flags, and `u` refuses some patterns that are fine without. */
function compilePattern(pattern: string): RegExp {
  return new RegExp(pattern, /\\[pP]\{/.test(pattern) ? 'u' : '');
}
