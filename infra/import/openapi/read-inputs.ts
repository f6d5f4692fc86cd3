import type { Style } from '../../../shared/import/http/encode.js';
import {
  asList,
  asNode,
  asProse,
  asText,
  follow,
  type Node,
  type Resolve,
} from '../schema/node.js';
import { readExample } from '../schema/read-scalar.js';
import type { SchemaReader } from '../schema/schema-reader.js';
import { open, type Field, type Shape } from '../schema/shape.js';

const FORM = 'application/x-www-form-urlencoded';
const MULTIPART = 'multipart/form-data';
export const JSON_TYPE = /^application\/([\w.-]+\+)?json\b/;
const BODY_TYPES = [/^application\/json\b/, JSON_TYPE, FORM, MULTIPART, /^text\/\w/];
const OWN_HEADERS =
  /^(accept(-encoding)?|authorization|connection|content-(type|length)|cookie|host|transfer-encoding)$/i;
const STYLES = new Map<unknown, Style>([
  ['deepObject', 'deep'],
  ['spaceDelimited', 'space'],
  ['pipeDelimited', 'pipe'],
  ['csv', 'comma'],
  ['ssv', 'space'],
  ['tsv', 'tab'],
  ['pipes', 'pipe'],
]);

/** A parameter, or a field at the top of the body. */
export interface Input extends Field {
  in: 'path' | 'query' | 'header' | 'cookie' | 'body';
  style?: Style;
}

export interface Inputs {
  inputs: Input[];
  /** Its own fields are among the inputs too, if it is an object. */
  body?: { type: string; shape: Shape; isRequired: boolean };
}

export interface Reading {
  root: Node;
  resolve: Resolve;
  requests: SchemaReader;
}

/** What an operation takes, in one form for Swagger 2 and OpenAPI 3. */
export function readInputs(item: Node, operation: Node, reading: Reading): Inputs {
  const all = [...asList(item.parameters), ...asList(operation.parameters)].map((one) =>
    follow(one, reading.resolve),
  );
  // An operation's own parameter replaces its path's.
  const parameters = [
    ...new Map(all.map((one) => [JSON.stringify([one.in, one.name]), one])).values(),
  ];
  const inputs = parameters
    .filter(
      (one) => one.in !== 'body' && !(one.in === 'header' && OWN_HEADERS.test(asText(one.name))),
    )
    .map((one) => readParameter(one, reading));

  const consumes = asList(operation.consumes ?? reading.root.consumes).map(asText);
  const fields = inputs.filter((input) => input.in === 'body');
  if (fields.length > 0) {
    const type = consumes.includes(MULTIPART) && !consumes.includes(FORM) ? MULTIPART : FORM;
    const isRequired = fields.some((field) => field.isRequired);
    return { inputs, body: { type, shape: { kind: 'object', fields }, isRequired } };
  }
  const old = parameters.find((one) => one.in === 'body');
  const types = consumes.length > 0 ? consumes : ['application/json'];
  const declared = old
    ? { ...old, content: Object.fromEntries(types.map((type) => [type, old])) }
    : follow(operation.requestBody, reading.resolve);
  const { inputs: inner = [], body } = readBody(declared, reading);
  return { inputs: [...inputs, ...inner], body };
}

function readParameter(parameter: Node, { root, requests }: Reading): Input {
  const name = asText(parameter.name);
  const place = parameter.in === 'formData' ? 'body' : (parameter.in as Input['in']);
  if (!name || !['path', 'query', 'header', 'cookie', 'body'].includes(place))
    throw new Error('a parameter has no name, or no place');
  if (place === 'header' && !/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    throw new Error(`${name} cannot be the name of a header`);
  const [media] = Object.values(asNode(parameter.content));
  const schema = root.swagger ? parameter : (parameter.schema ?? asNode(media).schema);
  const read = requests.read(schema ?? { type: 'string' });
  const description = asProse(parameter.description, 300) || read.description;
  const shape = { ...read, description, isNullable: false };
  if (shape.kind === 'string') shape.example ??= readExample(parameter);
  const style = media
    ? 'json'
    : root.swagger
      ? readOldStyle(parameter)
      : readStyle(parameter, shape);
  const isPlain = !media && !/label|matrix/.test(asText(parameter.style));
  if (place !== 'query' && place !== 'body' && !isPlain && parameter.required)
    throw new Error(`the style of ${name} is not supported`);
  const isRequired = place === 'path' || parameter.required === true;
  return { name, in: place, shape: admitLong(shape), isRequired, style };
}

/** A result gives a 64-bit id as text where JavaScript would round it, and it must go back whole. */
function admitLong(shape: Shape): Shape {
  if (shape.kind !== 'number' || !shape.isLong) return shape;
  const digits: Shape = { kind: 'string', pattern: /^-?\d{16,19}$/ };
  return { kind: 'union', options: [shape, digits], description: shape.description };
}

function readOldStyle({ type, collectionFormat = 'csv' }: Node): Style | undefined {
  return type === 'array' ? STYLES.get(collectionFormat) : undefined;
}

function readStyle(
  { style = 'form', explode = style === 'form' }: Node,
  shape: Shape,
): Style | undefined {
  const whole = open(shape);
  const kinds = (whole.kind === 'union' ? whole.options.map(open) : [whole]).map(
    ({ kind }) => kind,
  );
  if (!kinds.includes('object') && !kinds.includes('list')) return undefined;
  if (style === 'deepObject' || !explode) return STYLES.get(style) ?? 'comma';
  return kinds.includes('object') ? 'spread' : undefined;
}

function readBody(declared: Node, { requests }: Reading): Partial<Inputs> {
  const offered = Object.keys(asNode(declared.content));
  if (offered.length === 0) return {};
  const chosen = BODY_TYPES.flatMap((wanted) => offered.filter((type) => type.match(wanted)))[0];
  const key = chosen ?? offered.find((type) => type.includes('*'));
  if (!key) throw new Error(`its body is ${offered.join(' or ')}, which is not supported`);
  const type = /^[\w.+-]+\/[\w.+-]+/.exec(chosen ?? '')?.[0] ?? 'application/json';
  const { schema, encoding } = asNode(asNode(declared.content)[key]);
  const read = requests.read(
    type.startsWith('text/') ? { type: 'string' } : (schema ?? { type: 'object' }),
  );
  const shape = { ...read, description: asProse(declared.description, 300) || read.description };
  const whole = open(shape);
  const inputs = (whole.kind === 'object' ? whole.fields : []).map((field): Input => {
    const how = asNode(asNode(encoding)[field.name]);
    const isStyled = 'style' in how || 'explode' in how;
    const isJson = JSON_TYPE.test(asText(how.contentType)) && open(field.shape).kind !== 'string';
    const style = isStyled ? readStyle(how, field.shape) : isJson ? 'json' : undefined;
    return { ...field, in: 'body', style };
  });
  // Many documents require a body's fields, and forget to require the body.
  const isRequired = Boolean(declared.required ?? inputs.some((input) => input.isRequired));
  return { inputs, body: { type, shape, isRequired } };
}
