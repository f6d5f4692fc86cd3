import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { callTool } from 'surehand/testing';
import agent from '../../functions/agent.js';
import seed from '../../functions/seed.js';
import { writeTicket } from '../../shared/agent/actions/tickets.js';
import { defineAgent } from '../../shared/agent/index.js';
import { rootLog } from '../../shared/http/log.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { probeStore } from '../../shared/store/probe-store.js';
import { useTestStore } from '../../shared/testing/use-test-store.js';
import { call, startAgent } from '../support/agent.js';
import { refundTool } from '../support/staff.js';
import { isCovered } from './is-covered.js';

const file = JSON.parse(readFileSync('firestore.indexes.json', 'utf8'));
const tools = Object.fromEntries(agent.tools.map((tool) => [tool.manifest.name, tool]));

async function recordQueries() {
  const queries = [];
  const inner = createEmbeddedStore(':memory:');
  const store = useTestStore({
    ...inner,
    query(collection, query) {
      const limit = Error.stackTraceLimit;
      Error.stackTraceLimit = 50;
      queries.push({ collection, query, stack: new Error().stack.replaceAll('\\', '/') });
      Error.stackTraceLimit = limit;
      return inner.query(collection, query);
    },
  });
  await seed();

  const client = await startAgent({
    store,
    tools: [refundTool()],
    deliver() {},
    guests: true,
    audit: { roles: ['staff'] },
  });
  const session = await client.open();
  await client.request('POST', '/wakeups', { ticket: writeTicket('0'.repeat(32)) });
  await session.send('Hello');
  await session.post('Thanks', { prefer: 'respond-async', 'idempotency-key': 'k1' });
  await expect.poll(() => queries.some(({ stack }) => stack.includes('send-delivery'))).toBe(true);
  const own = defineAgent({ tools: [], store });
  await own.sweep();
  await expect
    .poll(() => queries.some(({ stack }) => stack.includes('upgrade')), { timeout: 5000 })
    .toBe(true);
  await session.read();
  await probeStore(store, 'conversations');
  await client.request('GET', '/sessions');
  await client.request('GET', '/user/export');
  const { token } = (await client.request('POST', '/guests')).body;
  await client.request('GET', '/sessions', undefined, { authorization: `Bearer ${token}` });
  const asStaff = { 'x-user-id': 'sam', 'x-user-roles': 'staff' };
  client.model.script.push(call('refund', { amount: 80 }));
  await session.approve(await session.send('Refund 80'));
  const [item] = (await client.request('GET', '/inbox', undefined, asStaff)).body.items;
  for (const path of [
    `/inbox/${item.id}`,
    '/inbox/failed',
    '/audit',
    '/audit?userId=demo',
    '/audit?tool=a',
    '/audit?userId=demo&tool=a',
  ]) {
    expect((await client.request('GET', path, undefined, asStaff)).status).toBe(200);
  }
  await client.request('DELETE', `${session.path}/waiting/1`);
  await client.request('DELETE', session.path);
  await client.request('DELETE', '/user');

  const types = await callTool(tools.lookupGroupTypes, {});
  for (const name of [undefined, 'river']) {
    for (const groupTypeIdKey of [undefined, types.result.items[0].IdKey]) {
      await callTool(tools.listGroups, { name, groupTypeIdKey });
    }
  }
  await callTool(tools.listPayments, {});
  await tools.processPayment.sweep({ log: rootLog });
  await callTool(tools.listBalances, {});
  await callTool(tools.joinGroup, {
    groupIdKey: (await callTool(tools.listGroups, {})).result.items[0].IdKey,
  });
  return queries;
}

/** `path:line` of every call of a collection's `query`. */
function findQueryCalls() {
  const passOn =
    /^shared\/store\/(collection\/collection|open-store|firestore\/firestore-store|validation\/with-validation)\.ts$/;
  return ['shared', 'functions']
    .flatMap((top) => readdirSync(top, { recursive: true }).map((path) => `${top}/${path}`))
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => path.endsWith('.ts') && !passOn.test(path))
    .flatMap((path) =>
      readFileSync(path, 'utf8')
        .split('\n')
        .flatMap((line, index) =>
          /^(?!\s*\*).*\.query\(/.test(line) ? `${path}:${index + 1}:` : [],
        ),
    );
}

test('every query in the source is made here, and firestore.indexes.json covers it', async () => {
  const queries = await recordQueries();
  const calls = findQueryCalls();
  expect(calls).not.toEqual([]);
  expect(calls.filter((call) => !queries.some(({ stack }) => stack.includes(call)))).toEqual([]);
  expect(queries.filter((query) => !isCovered(file, query))).toEqual([]);
});

test('the check fails without any one index, or with a queried field exempt', async () => {
  const queries = await recordQueries();
  const coversAll = (change) => queries.every((query) => isCovered({ ...file, ...change }, query));
  expect(file.indexes).not.toEqual([]);
  for (const index of file.indexes) {
    expect(coversAll({ indexes: file.indexes.filter((other) => other !== index) })).toBe(false);
  }
  const exempt = { collectionGroup: 'surehandEntries', fieldPath: 'sessionId', indexes: [] };
  expect(coversAll({ fieldOverrides: [exempt] })).toBe(false);
});
