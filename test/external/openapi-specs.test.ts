import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import express from 'express';
import { middleware } from 'express-openapi-validator';
import { defineAgent } from 'surehand/agent';
import { startTestAgent } from 'surehand/testing';
import { convertObj } from 'swagger2openapi';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { listTypeFaults, useProjects } from '../import/support.js';

const { importDocument } = useProjects();
const FORMATS = {
  byte: 'YSBi',
  'date-time': '2030-01-31T09:30:00Z',
  date: '2030-01-31',
  email: 'demo@example.com',
  uri: 'https://example.com/a?b=c',
  uuid: '01234567-89ab-4def-8123-456789abcdef',
};

/** Arguments from a tool's own declaration, with every parameter that is not deep inside another. */
function sample(schema, depth = 0) {
  const { type, properties = {}, required = [], pattern, minLength = 0, maxLength } = schema;
  if (schema.anyOf) return sample(schema.anyOf[0], depth);
  if (schema.enum || 'const' in schema) return schema.enum?.[0] ?? schema.const;
  if (type === 'boolean') return true;
  if (type === 'integer' || type === 'number') return Math.max(schema.minimum ?? 1, 1);
  if (type === 'array')
    return Array(schema.minItems || Math.min(2, schema.maxItems ?? 2)).fill(
      sample(schema.items, depth),
    );
  if (type === 'object') {
    const keys = Object.keys(properties).filter((key) => depth < 3 || required.includes(key));
    return Object.fromEntries(keys.map((key) => [key, sample(properties[key], depth + 1)]));
  }
  const id = /^\^\(?([A-Z]{2}).*\{32\}\$$/.exec(pattern)?.[1];
  if (id) return id + 'a'.repeat(32);
  if (/^\w+\|/.test(pattern)) return pattern.split('|')[0];
  return (
    FORMATS[schema.format] ??
    (pattern ? 'A'.repeat(minLength || 2) : 'a b&c'.padEnd(minLength, 'x').slice(0, maxLength))
  );
}

/** Answers 400 to a request that breaks the document, and 401 to one without its credential. */
async function startValidator(document) {
  const spec = document.swagger
    ? (await convertObj(document, { patch: true, warnOnly: true })).openapi
    : document;
  for (const item of Object.values(spec.paths)) delete item.servers;
  const app = express()
    .use(express.json(), express.urlencoded({ extended: true }))
    .use(
      middleware({
        apiSpec: { ...spec, servers: [{ url: '/' }] },
        validateApiSpec: false,
        validateRequests: { coerceTypes: true },
      }),
    )
    .use((request, response) => response.json({ isKnown: Boolean(request.openapi?.schema) }))
    // eslint-disable-next-line @typescript-eslint/no-unused-vars
    .use((error, _, response, next) => response.status(400).send(error.message));
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

describe.each([
  { file: 'adyen-checkout-v72.json', count: 28, keyed: 22, reads: 3 },
  { file: 'twilio-api-v2010.json', count: 197, keyed: 4, reads: 103 },
  { file: 'resend.yaml', count: 103, keyed: 2, reads: 46 },
  { file: 'slack-web-v2.json', count: 174, keyed: 0, reads: 62 },
])('$file', ({ file, count, keyed, reads }) => {
  let text, imported;
  beforeAll(async () => {
    const path = join(process.env.EXTERNAL_DATA, 'openapi-specs', `${file}.gz`);
    text = gunzipSync(readFileSync(path)).toString();
    imported = await importDocument(text);
  });

  test(`gives ${count} tools, of which each write asks`, () => {
    const manifests = imported.toolset.tools.map(({ manifest }) => manifest);
    expect(manifests).toHaveLength(count);
    expect(manifests.filter(({ idempotent }) => idempotent)).toHaveLength(keyed);
    expect(manifests.filter(({ readOnly }) => readOnly)).toHaveLength(reads);
    expect(manifests.filter(({ readOnly, confirm }) => readOnly === confirm)).toEqual([]);
    expect(JSON.stringify(manifests)).not.toMatch(/"(token|IdempotencyKey|Idempotency_Key)":/);
  });

  test('passes the type check', () => {
    expect(listTypeFaults([join(imported.folder, 'toolset.ts')])).toEqual([]);
  }, 180_000);

  test('is declared whole to the strict mock of Gemini', async () => {
    const tools = [imported.withRules({ onDemand: false }).toolset];
    const chat = await startTestAgent(defineAgent({ tools }), { roles: ['staff'] });
    onTestFinished(() => chat.close());
    expect((await chat.send('Hello.', ['Hello.'])).reply).toBe('Hello.');
  });

  test('makes requests that an independent validator accepts', async () => {
    const url = await startValidator(file.endsWith('json') ? JSON.parse(text) : parse(text));
    vi.stubEnv('SHOP_URL', url).stubEnv('SHOP_TOKEN', 'user:password');
    const faults = [];
    for (const [name, operation] of Object.entries(imported.operations)) {
      const args = sample(imported.tools[name].manifest.parameters);
      const answer = await operation(args);
      if (!answer.isKnown) faults.push(`${name}: ${JSON.stringify(answer).slice(0, 300)}`);
    }
    expect(faults).toEqual([]);
    const { name, parameters } = Object.values(imported.tools)
      .map(({ manifest }) => manifest)
      .find(({ parameters }) => parameters.properties.body?.required);
    const broken = await imported.operations[name]({ ...sample(parameters), body: { other: 1 } });
    expect(broken.error.message).toMatch(/400.*required/);
  }, 300_000);
});
