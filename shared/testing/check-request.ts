import type { Content, FunctionDeclaration, Part, ThinkingConfig } from '@google/genai';

/** A `generateContent` request as it travels. */
export interface GeminiBody {
  contents: Content[];
  systemInstruction?: Content;
  tools?: { functionDeclarations?: FunctionDeclaration[] }[];
  toolConfig?: { functionCallingConfig?: { mode?: string } };
  generationConfig?: { thinkingConfig?: ThinkingConfig; [setting: string]: unknown };
}

const functionName = /^[A-Za-z_][\w.:-]{0,63}$/;
const parameterName = /^\w{1,64}$/;
const modes = ['AUTO', 'ANY', 'VALIDATED', 'NONE'];
const thinkingLevels = ['LOW', 'MEDIUM', 'HIGH', 'XHIGH'];
const formats = ['date', 'date-time', 'time', 'duration', 'email', 'uuid', 'uri'];
const keywords = new Set([
  ...['type', 'format', 'title', 'description', 'enum', 'default', 'anyOf', 'oneOf'],
  ...['properties', 'required', 'additionalProperties', '$id', '$defs', '$ref', '$anchor'],
  ...['items', 'prefixItems', 'minItems', 'maxItems', 'uniqueItems'],
  ...['minimum', 'maximum', 'pattern', 'minLength', 'maxLength'],
]);

/** The reason why Gemini would answer this request with a 400, if there is one. */
export function checkRequest(body: unknown): string | undefined {
  if (!isObject(body)) return 'The body must be a JSON object.';
  const request = body as unknown as GeminiBody;
  try {
    const [reason] = findFaults(request);
    return reason;
  } catch (error) {
    // The checks trust the field types, so a field of another type surfaces here.
    if (error instanceof TypeError) return `A field has the wrong type: ${error.message}`;
    throw error;
  }
}

function* findFaults(request: GeminiBody): Generator<string> {
  yield* checkHistory(request.contents);
  yield* checkSignatures(request.contents);
  yield* checkDeclarations(request.tools?.flatMap((tool) => tool.functionDeclarations ?? []) ?? []);
  yield* checkSettings(request);
}

function* checkHistory(contents: Content[]): Generator<string> {
  if (!Array.isArray(contents) || contents.length === 0) yield 'contents must not be empty.';
  for (const [index, { role = 'user', parts = [] }] of contents.entries()) {
    const where = `contents[${index}]`;
    if (role !== 'user' && role !== 'model') yield `${where}: the role must be user or model.`;
    if (parts.length === 0) yield `${where} has no parts.`;
    if (parts.some((part) => Object.keys(part).length === 0)) yield `${where} has an empty part.`;
    if (parts.some((part) => part.functionCall)) {
      if (role !== 'model') yield `${where}: only a model turn may hold a function call.`;
      if (contents[index - 1]?.role === 'model' || index === 0) {
        yield `${where}: a function call must come right after a user turn.`;
      }
    }
    if (role !== 'user' && parts.some((part) => part.functionResponse)) {
      yield `${where}: only a user turn may hold a function response.`;
    }
    yield* checkResponses(contents[index - 1]?.parts ?? [], parts, where);
  }
  if (contents.at(-1)?.role === 'model') yield 'The history must not end on a model turn.';
}

function* checkResponses(previous: Part[], parts: Part[], where: string): Generator<string> {
  const calls = previous.flatMap((part) => part.functionCall ?? []);
  const responses = parts.flatMap((part) => part.functionResponse ?? []);
  if (responses.length !== calls.length) {
    yield `${where} has ${responses.length} function responses for ${calls.length} calls.`;
  }
  if (responses.length > 0 && parts.length > responses.length) {
    yield `${where} must hold function responses and nothing else.`;
  }
  for (const [index, { id, name, response }] of responses.entries()) {
    const call = calls[index];
    const part = `${where}.parts[${index}]`;
    if (name !== call?.name) yield `${part} must have the name of its call, ${call?.name}.`;
    if (call?.id && id !== call.id) yield `${part} must have the id of its call, ${call.id}.`;
    if (!isObject(response)) yield `${part}: the response must be an object.`;
    if (isObject(response) && 'error' in response && Object.keys(response).length > 1) {
      yield `${part}: the key error is reserved, so the rest would not count as the output.`;
    }
    if (holdsReference(response)) yield `${part}: a $ref key is taken for a media reference.`;
  }
}

function holdsReference(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return '$ref' in value || Object.values(value).some(holdsReference);
}

/** Any signature passes here, `skip_thought_signature_validator` too: only its maker can judge it. */
function* checkSignatures(contents: Content[]): Generator<string> {
  const lastText = contents.findLastIndex(
    ({ role, parts }) => role !== 'model' && parts?.some((part) => part.text !== undefined),
  );
  for (const [index, { parts }] of contents.entries()) {
    const firstCall = parts?.find((part) => part.functionCall);
    if (index > lastText && firstCall && !firstCall.thoughtSignature) {
      yield `contents[${index}]: the first function call is missing its thought signature.`;
    }
  }
}

function* checkDeclarations(declarations: FunctionDeclaration[]): Generator<string> {
  const seen = new Set<string>();
  for (const { name = '', parameters, parametersJsonSchema: schema } of declarations) {
    if (!functionName.test(name)) yield `"${name}" is not a valid function name.`;
    if (seen.has(name)) yield `${name} is declared twice.`;
    seen.add(name);
    if (parameters && schema) yield `${name} has both parameters and parametersJsonSchema.`;
    if (schema !== undefined && !(isObject(schema) && schema.type === 'object')) {
      yield `${name}: parametersJsonSchema must have the type object.`;
    }
    yield* checkSchema(schema ?? parameters, name);
  }
}

function* checkSchema(schema: unknown, where: string): Generator<string> {
  if (!isObject(schema)) return;
  for (const keyword of Object.keys(schema)) {
    if (!keywords.has(keyword)) yield `${where}: the keyword ${keyword} is not supported.`;
  }
  if ('$ref' in schema && Object.keys(schema).length > 1) yield `${where}: $ref must stand alone.`;
  if (typeof schema.format === 'string' && !formats.includes(schema.format)) {
    yield `${where}: the format ${schema.format} is not a well-known one.`;
  }
  if (Array.isArray(schema.enum) && !schema.enum.every(isChoice)) {
    yield `${where}: an enum holds only numbers and text that is not empty.`;
  }
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    if (!parameterName.test(name)) yield `${where}: "${name}" is not a valid parameter name.`;
    yield* checkSchema(property, `${where}.${name}`);
  }
  const { items, prefixItems, additionalProperties, anyOf, oneOf, $defs } = schema;
  const definitions = Object.values($defs ?? {});
  const children = [items, prefixItems, additionalProperties, anyOf, oneOf, definitions];
  for (const child of children.flat()) yield* checkSchema(child, where);
}

function isChoice(value: unknown): boolean {
  return typeof value === 'number' || (typeof value === 'string' && value !== '');
}

function* checkSettings({ toolConfig, generationConfig }: GeminiBody): Generator<string> {
  const mode = toolConfig?.functionCallingConfig?.mode;
  if (mode !== undefined && !modes.includes(mode)) {
    yield `The function calling mode must be one of ${modes.join(', ')}.`;
  }
  const { thinkingLevel, thinkingBudget } = generationConfig?.thinkingConfig ?? {};
  if (thinkingLevel === undefined) return;
  if (!thinkingLevels.includes(thinkingLevel.toUpperCase())) {
    yield `thinkingLevel must be one of ${thinkingLevels.join(', ')}.`;
  }
  if (thinkingBudget !== undefined) yield 'thinkingBudget cannot be sent with thinkingLevel.';
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
