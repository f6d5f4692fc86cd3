import { describing, json, object, string } from './support.js';

export const HOSTILE = "*/ '); globalThis.injected = `${1}`; // \\' \u2028\n@ts-nocheck \u001b[2J";

const to = (name) => ({ $ref: `#/components/schemas/${name}` });
const list = (items) => ({ type: 'array', items });
const query = (name, schema, more) => ({ name, in: 'query', schema, ...more });
const post = (operationId, schema, more) => ({
  post: { operationId, requestBody: json(schema), responses: { 200: json(schema) }, ...more },
});

/** OpenAPI 3.1 in styles that the large vendors do not use. */
export const oddDocument = describing(
  {
    '/trees/{tree-id}': {
      put: { requestBody: json(to('Node')), responses: { 200: json(to('Node')) } },
    },
    '/pets': post('addPet', to('Pet')),
    '/filters': post('filter', to('Filter')),
    '/search': {
      get: {
        operationId: 'search',
        parameters: [
          query('tag', list(string)),
          query('ids', list({ type: 'integer' }), { explode: false }),
          query('any', list(string), { style: 'pipeDelimited' }),
          query('words', list(string), { style: 'spaceDelimited' }),
          query('where', object({ size: object({ gt: { type: 'number' } }) }), {
            style: 'deepObject',
          }),
          query('more', { type: 'object' }),
          query('near', undefined, { content: json(object({ x: { type: 'number' } })).content }),
          query('page[size]', { type: ['integer', 'null'] }),
          query('since<', { type: 'string', format: 'date' }),
          query('constructor', string),
        ],
      },
    },
    '/loose': post(
      'loose',
      object(
        {
          old: { type: 'string', nullable: true },
          either: { type: ['string', 'integer', 'null'] },
          word: { type: 'string', pattern: '^\\p{L}+$' },
          foreign: { type: 'string', pattern: '(?i)^abc$' },
          above: { type: 'number', minimum: 0, exclusiveMinimum: true },
          link: { type: 'string', format: 'uri' },
          odd: { not: string, if: string, required: true },
          made: { type: 'string', readOnly: true },
          untyped: { properties: { count: { type: 'integer' } } },
          valueOf: string,
        },
        { required: ['made'] },
      ),
    ),
    [`/hostile'/{${HOSTILE.replace('}', '')}}`]: post(
      HOSTILE,
      object({
        [HOSTILE]: { enum: [HOSTILE, ''], description: HOSTILE },
        ['__proto__']: string,
        text: { type: 'string', pattern: `/${HOSTILE}/`, format: HOSTILE },
        named: to(encodeURIComponent("x'; class")),
        pattern: to('RegExp'),
      }),
      { summary: HOSTILE, description: HOSTILE },
    ),
    '/twin': post('get_user', string),
    '/twins': post('getUser', string),
    '/reserved': post('findTools', string),
    '/inherited': post('toString', string),
    '/long': post('a'.repeat(80), string),
    '/nowhere': post('nowhere', to('Broken')),
    '/nowhere-again': post('nowhereAgain', list(to('Broken'))),
    '/itself': post('itself', to('Itself')),
    '/gone': { $ref: '#/gone' },
    '/../up': post('up', string),
    '@elsewhere': post('elsewhere', string),
    '/upload': { post: { operationId: 'upload', requestBody: { content: { 'image/png': {} } } } },
    '/nameless': { get: { operationId: 'nameless', parameters: [null] } },
  },
  {
    components: {
      schemas: {
        Node: object(
          {
            name: string,
            children: list(to('Node')),
            twin: { ...to('Node'), description: 'Its twin.' },
            wider: { allOf: [to('Node'), object({ width: string })] },
            pet: to('Pet'),
          },
          { required: ['name'] },
        ),
        Pet: object({ kind: string }, { required: ['kind'], oneOf: [to('Cat'), to('Dog')] }),
        Cat: { allOf: [to('Pet'), object({ kind: { const: 'cat' }, lives: { type: 'integer' } })] },
        Dog: {
          allOf: [
            to('Pet'),
            object({ kind: { const: 'dog' }, bark: string }),
            { required: ['bark'] },
          ],
        },
        Filter: { oneOf: [string, to('Not'), list(to('Filter'))] },
        Not: object({ not: { ...to('Filter'), description: 'Inverted.' } }, { required: ['not'] }),
        "x'; class": object({ a: string }),
        RegExp: object({ a: { type: 'string', pattern: 'a' } }),
        Broken: object({ inner: to('Missing') }),
        Itself: { oneOf: [string, to('Itself')] },
      },
    },
  },
);
