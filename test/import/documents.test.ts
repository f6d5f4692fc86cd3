import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { isRead } from '../../infra/import/openapi/is-read.js';
import { declareTool } from '../../shared/agent/model/declaration/declare-tool.js';
import { checkRequest } from '../../shared/testing/check-request.js';
import { writeFiles } from '../build/fixture-project.js';
import { HOSTILE, oddDocument } from './odd-document.js';
import { describing, json, object, startService, string, useProjects } from './support.js';

const { importDocument, createRoot } = useProjects();

/** The request that a call makes. */
async function send(imported, name, args, token = 'the-token') {
  const { url, requests } = await startService();
  vi.stubEnv('SHOP_URL', url).stubEnv('SHOP_TOKEN', token);
  const answer = await imported.call(name, args);
  if (answer.status !== 'Success') throw new Error(answer.error.message);
  return requests[0];
}

const keysOf = (tool) => Object.keys(tool.manifest.parameters.properties);
const one = (operation, more) =>
  importDocument(describing({ '/it': { post: { operationId: 'it', ...operation } } }, more));

describe('a document in odd styles', () => {
  let odd;
  beforeAll(async () => void (odd = await importDocument(oddDocument)));
  const sendBody = async (name, body, more) =>
    JSON.parse((await send(odd, name, { body, ...more })).body);

  test('has each bad operation skipped, with the reason', () => {
    expect(odd.report.split('\n').filter((line) => line.startsWith('Skipped'))).toEqual([
      'Skipped nowhere: the reference #/components/schemas/Missing leads nowhere.',
      'Skipped nowhereAgain: the reference #/components/schemas/Missing leads nowhere.',
      'Skipped itself: the schema Itself is only itself.',
      'Skipped gone: the reference #/gone leads nowhere.',
      'Skipped up: its path does not stay under the base URL.',
      'Skipped elsewhere: its path does not stay under the base URL.',
      'Skipped upload: its body is image/png, which is not supported.',
      'Skipped nameless: a parameter has no name, or no place.',
    ]);
  });

  test('gives declarations that Gemini takes, under mended names', () => {
    const functionDeclarations = odd.toolset.tools.map(({ manifest }) => declareTool(manifest));
    const contents = [{ parts: [{ text: 'Hello.' }] }];
    expect(checkRequest({ contents, tools: [{ functionDeclarations }] })).toBeUndefined();
    expect(Object.keys(odd.tools).map((name) => name.replace(/_[\da-f]{6}$/, '_*'))).toEqual([
      ...['putTreesByTreeId', 'addPet', 'filter', 'search', 'loose'],
      expect.stringMatching(/^globalThis_injected/),
      ...['get_user_*', 'getUser_*', 'findTools_*', 'toString_*', `${'a'.repeat(57)}_*`],
    ]);
  });

  test('keeps its text as text', async () => {
    const name = Object.keys(odd.tools)[5];
    const [segment] = keysOf(odd.tools[name]);
    const body = { [HOSTILE]: HOSTILE };
    expect(await sendBody(name, body, { [segment]: 'x' })).toEqual(body);
    expect(globalThis.injected).toBeUndefined();
    expect(odd.tools[name].manifest.description).toContain('globalThis.injected = `${1}`');
  });

  test('checks a recursive schema at every depth', async () => {
    const tree = (name) => ({ name: 'a', children: [{ name: 'b', twin: { name } }] });
    expect(await sendBody('putTreesByTreeId', tree('c'), { tree_id: '1' })).toEqual(tree('c'));
    await expect(sendBody('putTreesByTreeId', tree({}), { tree_id: '1' })).rejects.toThrow('twin');
    expect(await sendBody('filter', { not: [{ not: 'a' }] })).toEqual({ not: [{ not: 'a' }] });
  });

  test('takes each child of a parent that lists its children', async () => {
    expect(await sendBody('addPet', { kind: 'cat', lives: 9 })).toEqual({ kind: 'cat', lives: 9 });
    await expect(sendBody('addPet', { kind: 'dog' })).rejects.toThrow('bark');
  });

  test('reads each dialect of JSON Schema', async () => {
    const body = { old: null, either: 3, word: 'Ñu', foreign: 'ABC', link: '/here', odd: 1 };
    expect(await sendBody('loose', body)).toEqual(body);
    for (const wrong of [{ word: '1' }, { above: 0 }, { untyped: { count: 'x' } }])
      await expect(sendBody('loose', wrong)).rejects.toThrow(Object.keys(wrong)[0]);
  });

  test.each([
    [{ tag: ['a&b', 'c'] }, 'tag=a%26b&tag=c'],
    [{ tag: [] }, 'tag='],
    [{ ids: [1, 2] }, 'ids=1,2'],
    [{ any: ['a', 'b'], words: ['c', 'd'] }, 'any=a%7Cb&words=c%20d'],
    [{ where: { size: { gt: 2 } } }, 'where%5Bsize%5D%5Bgt%5D=2'],
    [{ more: { colour: 'red' } }, 'colour=red'],
    [{ near: { x: 1 } }, 'near=%7B%22x%22%3A1%7D'],
    [{ page_size: 5, since_lt: '2030-01-31' }, 'page%5Bsize%5D=5&since%3C=2030-01-31'],
    [{ constructor_2: 'x', page_size: null }, 'constructor=x'],
  ])('sends the query %j as %s', async (args, expected) => {
    expect((await send(odd, 'search', args)).url).toBe(`/search?${expected}`);
  });

  test('lets no value stand for two, or for another parameter', async () => {
    await expect(send(odd, 'search', { any: ['a|b'] })).rejects.toThrow('cannot hold "|"');
    await expect(send(odd, 'search', { more: { Tag: 'x' } })).rejects.toThrow('the key "Tag"');
  });
});

test('a 64-bit id is sent whole, and an example of one word is told to the model', async () => {
  const imported = await one({
    parameters: [
      { name: 'id', in: 'query', schema: { type: 'integer', format: 'int64' } },
      { name: 'code', in: 'query', schema: string, example: 'A-17' },
      { name: 'note', in: 'query', schema: { ...string, example: 'Thanks for all' } },
    ],
  });
  for (const id of [7, '7', '9111111111111111111'])
    expect((await send(imported, 'it', { id })).url).toBe(`/it?id=${id}`);
  await expect(send(imported, 'it', { id: 2 ** 60 })).rejects.toThrow('"id"');
  const { code, note } = imported.tools.it.manifest.parameters.properties;
  expect([code.examples, note.examples]).toEqual([['A-17'], undefined]);
});

describe('a form', () => {
  const schema = object({
    to: { type: 'array', items: string },
    lines: { type: 'array', items: object({ sku: string }) },
    meta: object({ a: string }),
    scan: { type: 'string', format: 'binary' },
  });
  const encoding = { meta: { contentType: 'application/json' } };
  const body = { to: ['a b', 'c'], lines: [{ sku: 'x' }], meta: { a: '1' } };

  test.each(['application/x-www-form-urlencoded', 'multipart/form-data'])('as %s', async (type) => {
    const imported = await one({ requestBody: { content: { [type]: { schema, encoding } } } });
    const request = await send(imported, 'it', { body });
    expect([...(await new Response(request.body, request).formData())]).toEqual([
      ['to', 'a b'],
      ['to', 'c'],
      ['lines[0][sku]', 'x'],
      ['meta', '{"a":"1"}'],
    ]);
    expect(JSON.stringify(imported.tools.it.manifest)).not.toContain('scan');
  });
});

test('Swagger 2 has its bodies, its lists and its token among the parameters', async () => {
  const imported = await importDocument(`
swagger: '2.0'
host: 127.0.0.1:1
basePath: /api
securityDefinitions: { oauth: { type: oauth2 } }
x-text: &text { type: string, required: true }
paths:
  /chat.post:
    post:
      parameters:
        - { name: token, in: formData, description: Authentication token., <<: *text }
        - { name: text, in: formData, <<: *text }
        - { name: ids, in: query, type: array, items: { type: string } }
  /notes:
    delete:
      parameters:
        - { name: token, in: query, type: string, description: The token of a page. }
        - { name: note, in: body, schema: { properties: { a: { type: string, x-nullable: true } } } }
`);
  expect(imported.report).toContain('Calls go to https://127.0.0.1:1/api,');
  expect(JSON.stringify(imported.tools.postChatPost.manifest)).not.toContain('token');
  expect(
    await send(imported, 'postChatPost', { ids: ['a', 'b'], body: { text: 'Hi' } }),
  ).toMatchObject({
    url: '/chat.post?ids=a,b',
    body: 'text=Hi&token=the-token',
    headers: { authorization: 'Bearer the-token' },
  });
  expect(await send(imported, 'deleteNotes', { token: 'p2', body: { a: null } })).toMatchObject({
    url: '/notes?token=p2',
    body: '{"a":null}',
  });
});

describe('a credential', () => {
  const securitySchemes = {
    basic: { type: 'http', scheme: 'Basic' },
    header: { type: 'apiKey', in: 'header', name: 'X-Key' },
    query: { type: 'apiKey', in: 'query', name: 'key' },
    cookie: { type: 'apiKey', in: 'cookie', name: 'sid' },
  };
  test.each([
    [[{ basic: [] }], 'a:b', { headers: { authorization: 'Basic YTpi' } }],
    [[{ basic: [] }], 'a', { headers: { authorization: 'Basic YTo=' } }],
    [[{ basic: [] }, { header: [] }], 'a', { headers: { 'x-key': 'a' } }],
    [[{}, { query: [] }], 'a&b', { url: '/it?key=a%26b' }],
    [[{ cookie: [] }], 'a', { headers: { cookie: 'sid=a' } }],
    [[{ header: [], query: [] }], 'a', { url: '/it?key=second', headers: { 'x-key': 'a' } }],
  ])('goes by %j', async (security, token, expected) => {
    vi.stubEnv('SHOP_QUERY', 'second');
    const imported = await one({ security }, { components: { securitySchemes } });
    expect(await send(imported, 'it', {}, token)).toMatchObject(expected);
  });

  test('reaches the deployed function, as does a second one', async () => {
    const security = [{ header: [], query: [] }];
    const { toolset } = await one({ security }, { components: { securitySchemes } });
    expect(toolset.cloud).toEqual({ secrets: ['SHOP_TOKEN'], optionalSecrets: ['SHOP_QUERY'] });
  });

  test('is not sent to an operation that wants none', async () => {
    const request = await send(await one({ security: [] }), 'it', {});
    expect(JSON.stringify(request)).not.toContain('the-token');
  });
});

describe('an idempotency key', () => {
  const header = (name, schema, description) => ({
    parameters: [{ name, in: 'header', required: true, description, schema }],
  });
  const field = (description) => ({
    requestBody: json(object({ idempotency_key: { type: 'string', description } })),
  });

  test.each([
    [header('Idempotency-Key', { type: 'string', maxLength: 20 }), /"idempotency-key":"\w{20}"/],
    [header('X-Idempotency-Key', { type: 'string', pattern: '^\\w+$' }), /key":"\w{32}"/],
    [header('Bank-Request-Id', string, 'The server stores keys for a day.'), /id":"[\w-]{36}"/],
    [
      field('Unique to this request. Send it again if a previous one was lost.'),
      /key\\":\\"[\w-]{36}/,
    ],
  ])('is filled in for %j', async (operation, sent) => {
    const imported = await one(operation);
    expect(keysOf(imported.tools.it)).toEqual([]);
    expect(JSON.stringify(await send(imported, 'it', {}))).toMatch(sent);
  });

  test.each([
    [field('The key of the earlier payment.')],
    [field('The key identifying the payment to be canceled.')],
    [header('X-Request-Id', string, 'For tracing.')],
  ])('is an ordinary parameter in %j', async (operation) => {
    const { tools } = await one(operation);
    expect(keysOf(tools.it)).toHaveLength(1);
    expect(tools.it.manifest.idempotent).toBe(false);
  });
});

test.each([
  ['GET /refunds/{id}', 'getRefund', true],
  ['GET /add-ons', 'ListAddOn', true],
  ['HEAD /orders', '', true],
  ['GET /invite.requests.list', 'invite_requests_list', false],
  ['GET /team.invite.list', 'team_invite_list', true],
  ['POST /search', 'search', false],
  ['GET /auth.revoke', 'auth_revoke', false],
  ['GET /sessions', 'getAndDeleteSession', false],
  ['GET /session', 'logOut', false],
  ['GET /status', 'status_set', false],
  ['GET /lists/{id}', 'shareList', false],
  ['GET /orders/{id}/cancel', 'op12', false],
  ['GET /doors/{id}/open', '', false],
])('%s, named %j, is a read: %s', (request, id, expected) => {
  expect(isRead(...request.split(' '), id, '')).toBe(expected);
});

test("a reference is followed to a file in the document's folder, and nowhere else", async () => {
  const { url, requests } = await startService([200, string]);
  const by = ($ref) => ({ post: { requestBody: json({ $ref }) } });
  const paths = {
    '/beside': by('parts/a.yaml#/A'),
    '/remote': by(`${url}/a.json`),
    '/above': by('../private.json'),
    '/hidden': by('.private.json'),
  };
  const files = {
    'api/parts/a.yaml':
      'A: { properties: { b: { $ref: "#/B" }, c: { $ref: c.json } } }\nB: { type: boolean }',
    'api/parts/c.json': '{ "type": "integer" }',
    'api/.private.json': '{}',
    'private.json': '{}',
  };
  const { tools, report } = await importDocument(describing(paths), { files });
  expect(Object.keys(tools)).toEqual(['postBeside']);
  expect(tools.postBeside.manifest.parameters.properties.body.properties).toMatchObject({
    b: { type: 'boolean' },
    c: { type: 'integer' },
  });
  expect(report).toContain('is to another host');
  expect(requests).toEqual([]);
});

test('a schema that would grow without bound is skipped', async () => {
  const level = (depth) => ({ $ref: `#/levels/${depth}` });
  const levels = Array.from({ length: 40 }, (_, depth) =>
    depth === 39 ? string : object({ a: level(depth + 1), b: level(depth + 1) }),
  );
  await expect(one({ requestBody: json(level(0)) }, { levels })).rejects.toThrow('too many');
});

describe('an import', () => {
  const many = (count) =>
    describing(
      Object.fromEntries(Array.from({ length: count }, (_, n) => [`/n${n}`, { get: {} }])),
    );

  test('of over 20 operations is on demand', async () => {
    expect((await importDocument(many(20))).toolset.onDemand).toBe(false);
    expect((await importDocument(many(21))).toolset.onDemand).toBe(true);
  });

  test('takes only what is named', async () => {
    const { tools, report } = await importDocument(many(3), { only: ['getN1'] });
    expect(Object.keys(tools)).toEqual(['getN1']);
    expect(report).toContain('Taken for reads, which run unasked: getN1.');
    await expect(importDocument(many(3), { only: ['getN9'] })).rejects.toThrow('names getN9');
  });

  test("leaves the user's file alone the second time, and says what has changed", async () => {
    const { root, folder } = await importDocument(many(3));
    expect((await importDocument(many(3), { root })).report).toContain('Nothing has changed');
    const mine = `// Mine.\n${readFileSync(join(folder, 'toolset.ts'), 'utf8')}`;
    writeFiles(folder, { 'toolset.ts': mine });
    const paths = { '/n0': { get: {} }, '/n1': { get: { summary: 'New.' } }, '/n3': { get: {} } };
    expect((await importDocument(describing(paths), { root })).report).toContain(
      'Changed getN1: its description. It now says: New.\nAdded getN3: GET /n3\nRemoved getN2.',
    );
    expect(readFileSync(join(folder, 'toolset.ts'), 'utf8')).toBe(mine);
  });

  test('overwrites no file that it did not write', async () => {
    const files = { 'functions/shop/schemas.ts': '// Mine.' };
    await expect(importDocument(many(1), { root: createRoot(), files })).rejects.toThrow(
      'schemas.ts was not written by an import',
    );
  });

  test.each([
    ['{ "a": 1 }', 'not an OpenAPI 3 or Swagger 2 document'],
    ['a: [', 'is no JSON or YAML document'],
    ['', 'is no JSON or YAML document'],
    ['openapi: 3.1.0', 'nothing to import'],
  ])('of %j says what is wrong', async (text, message) => {
    await expect(importDocument(text)).rejects.toThrow(message);
  });
});
