import type { Credential, Place } from '../../../shared/import/http/endpoint.js';
import type { ImportedOperation } from '../imported.js';
import { nameParameters } from '../names.js';
import { asNode, asProse, asText, follow, type Node } from '../schema/node.js';
import type { SchemaReader } from '../schema/schema-reader.js';
import { open, type Field, type Shape } from '../schema/shape.js';
import { fitKey, isCredential, isIdempotencyKey, isInScheme } from './find-supplied.js';
import { isRead } from './is-read.js';
import { JSON_TYPE, readInputs, type Input, type Inputs, type Reading } from './read-inputs.js';

export interface Found {
  method: string;
  path: string;
  item: Node;
  operation: Node;
}

/** It throws, with the reason, for an operation that cannot be made a tool. */
export function readOperation(
  { method, path, item, operation }: Found,
  schemes: Credential[][],
  reading: Reading & { results: SchemaReader },
): Omit<ImportedOperation, 'name'> {
  const id = asText(operation.operationId);
  const description = describe(operation) || asProse(`${method} ${path}`, 300);
  const readOnly = isRead(method, path, id, description);
  const { inputs, body } = readInputs(item, operation, reading);

  const key = readOnly ? undefined : inputs.find((input) => isIdempotencyKey(input, id + path));
  const idempotencyKey = key && fitKey(key);
  if (key?.isRequired && !idempotencyKey) throw new Error(`no key fits the limits of ${key.name}`);
  const isJson = body?.type.includes('json');
  const tokens = inputs.filter(
    (input) =>
      schemes.length > 0 &&
      !isInScheme(input, schemes) &&
      !(isJson && input.in === 'body') &&
      isCredential(input),
  );
  const places = tokens
    .filter(({ isRequired }) => isRequired)
    .map((input) => ({ in: input.in, name: input.name }) as Place);
  const own = inputs.filter(
    (input) => input !== key && !tokens.includes(input) && !isInScheme(input, schemes),
  );
  const isSendable = (input: Input): boolean => input.in !== 'cookie' && !isFile(input.shape);
  const unfit = own.find((input) => input.isRequired && !isSendable(input));
  if (unfit)
    throw new Error(
      `it needs the ${unfit.in === 'cookie' ? 'cookie' : 'file'} "${unfit.name}", which a tool cannot send`,
    );
  const offered = own.filter(isSendable);

  const outer = addUndeclared(
    path,
    offered.filter((input) => input.in !== 'body'),
  );
  const names = nameParameters(
    outer.map(({ name }) => name),
    body ? ['body'] : [],
  );
  const parameters = outer.map((input, index) => ({
    ...input,
    own: input.name,
    name: names[index] ?? '',
  }));
  const list = (test: (input: Input) => boolean): string[] | undefined =>
    parameters.some(test) ? parameters.filter(test).map(({ name }) => name) : undefined;
  const styled = [
    ...parameters.filter((input) => input.in === 'query'),
    ...offered
      .filter((input) => input.in === 'body')
      .map((input) => ({ ...input, name: `body.${input.name}` })),
  ];
  const template = path.replace(/#.*/s, '').replace(/\{(.*?)\}|\s/gs, (space, inner?: string) => {
    const parameter = parameters.find((input) => input.in === 'path' && input.own === inner);
    return parameter ? `{${parameter.name}}` : encodeURIComponent(space);
  });
  if (!/^\/[^\\]*$/.test(template) || /\/(\.|%2e){1,2}(\/|\?|$)|\?.*\{/i.test(template))
    throw new Error('its path does not stay under the base URL');

  return {
    description,
    settings: {
      request: `${method} ${template}`,
      readOnly: readOnly || undefined,
      auth: schemes.map((way) => [...way, ...places]),
      query: list((input) => input.in === 'query'),
      headers: list((input) => input.in === 'header'),
      hidden: list((input) => input.in === 'header' && !input.isRequired),
      body: body?.type,
      names: Object.fromEntries(
        parameters.flatMap((one) =>
          one.in === 'path' || one.name === one.own ? [] : [[one.name, one.own]],
        ),
      ),
      styles: Object.fromEntries(
        styled.flatMap(({ name, style }) => (style ? [[name, style]] : [])),
      ),
      idempotencyKey,
    },
    parameters: {
      kind: 'object',
      fields: [...parameters, ...offerBody({ inputs, body }, offered)],
    },
    result: readResult(operation, reading),
  };
}

function describe({ summary, description, deprecated }: Node): string {
  const [short, long] = [asProse(summary, 300), asProse(description, 700)];
  const stem = short.replace(/[.…]$/, '');
  const text = long.startsWith(stem) ? long : `${stem}. ${long}`.trim();
  return text && deprecated === true ? `${text} Deprecated.` : text;
}

function isFile(shape: Shape): boolean {
  return shape.kind === 'file' || (shape.kind === 'list' && isFile(shape.item));
}

/** The path says which of its parameters there are, whatever the list of them does. */
function addUndeclared(path: string, inputs: Input[]): Input[] {
  const inPath = new Set([...path.matchAll(/\{(.*?)\}/gs)].map(([, name = '']) => name));
  const segments = [...inPath].map(
    (name): Input =>
      inputs.find((input) => input.in === 'path' && input.name === name) ?? {
        name,
        in: 'path',
        shape: { kind: 'string' },
        isRequired: true,
      },
  );
  return [...segments, ...inputs.filter((input) => input.in !== 'path')];
}

/** The parameter `body`, without the fields that are not the model's to give. */
function offerBody({ inputs, body }: Inputs, offered: Input[]): Field[] {
  if (!body) return [];
  const whole = open(body.shape);
  const fields = offered.filter((input) => input.in === 'body');
  if (
    whole.kind !== 'object' ||
    fields.length === inputs.filter((input) => input.in === 'body').length
  )
    return [{ name: 'body', ...body }];
  if (fields.length === 0 && !whole.rest) return [];
  const shape = { ...whole, fields, description: body.shape.description };
  return [
    { name: 'body', shape, isRequired: body.isRequired && fields.some((one) => one.isRequired) },
  ];
}

function readResult(
  operation: Node,
  { resolve, results }: Reading & { results: SchemaReader },
): Shape {
  const [, first] =
    Object.entries(asNode(operation.responses)).find(([status]) => status.startsWith('2')) ?? [];
  const { schema, content } = follow(first, resolve);
  const [, media] =
    Object.entries(asNode(content)).find(([type]) => JSON_TYPE.test(type) || type === '*/*') ?? [];
  return results.read(schema ?? asNode(media).schema);
}
