import { Validator } from '@seriousme/openapi-schema-validator';
import Ajv from 'ajv/dist/2020.js';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as z from 'zod';
import { writeOpenApi } from '../../infra/openapi/write-openapi.js';
import { failure } from '../../shared/index.js';
import { call, connect, readEvents, spyTool, startSession } from '../support/agent.js';
import { startStack } from '../support/stack.js';
import { personTool, startStaffed } from '../support/staff.js';

let stack;
let document;
beforeAll(async () => {
  stack = await startStack({ store: 'embedded' });
  document = await (await fetch(`${stack.url}/openapi.json`)).json();
});
afterAll(() => stack.stop());

function findErrors(within, schema, value) {
  const ajv = new Ajv({ strict: false, validateFormats: false });
  // The published objects are open. Here an undocumented field at the top counts as a fault.
  ajv.validate({ ...schema, unevaluatedProperties: false, components: within.components }, value);
  return ajv.errors ?? [];
}

test('the document is valid OpenAPI 3.1, and a broken one is not', async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  expect((await new Validator().validate({ ...structuredClone(document), info: {} })).valid).toBe(
    false,
  );
});

test('the schemas keep the names that generated clients know', () => {
  const names = `Accepted AgUiRunRequest AnswerRequest AuditPage AuditRecord Call CloseRequest
    Confirmation Display Envelope EventRequest Health InboxDetail InboxItem InboxList Manifest
    MessageRequest NewSession NewSessionRequest Problem Receipt ResolveRequest RuleDecision Session
    SessionList SessionUpdate StaffAnswerRequest SweepRequest SweepResult ToolContext ToolPlan
    ToolResponse Turn TurnEvent Waiting WakeupRequest`.split(/\s+/);
  expect(Object.keys(document.components.schemas)).toEqual(expect.arrayContaining(names));
});

test('every operation gives real answers that fit it', async () => {
  const untried = new Set(
    Object.entries(document.paths).flatMap(([path, item]) =>
      Object.keys(item)
        .filter((key) => key !== 'parameters')
        .map((method) => `${method} ${path}`),
    ),
  );
  const ids = { itemId: 'none', waitingId: 'none', fileId: 'none' };
  async function ask(method, path, body?, { query = '', headers = {} } = {}) {
    untried.delete(`${method} ${path}`);
    const answer = await connect(stack.url).request(
      method.toUpperCase(),
      path.replace(/{(\w+)}/g, (_, name) => ids[name]) + query,
      body,
      headers,
    );
    const { responses } = document.paths[path][method];
    // A route that is not there would answer with a problem, which fits too.
    if (path.startsWith('/tools/')) expect(answer.status, path).toBe(200);
    const { content } = responses[answer.status] ?? responses.default;
    if (answer.status === 204) expect(content).toBeUndefined();
    else
      expect(
        findErrors(
          document,
          content[answer.headers.get('content-type').split(';')[0]].schema,
          answer.body,
        ),
      ).toEqual([]);
    return answer.body;
  }

  const session = '/agent/sessions/{sessionId}';
  ids.sessionId = (await ask('post', '/agent/sessions', {})).sessionId;
  const text = 'Pay my bill B-1001, 49.99, card 4242 4242 4242 4242, expiry 12/39, cvc 123';
  ids.confirmationId = (await ask('post', `${session}/messages`, { text })).confirmation.id;
  const { latestCursor } = await ask('get', session);
  await ask('post', `${session}/confirmations/{confirmationId}`, { approve: true });
  const update = await ask('get', session, undefined, { query: `?after=${latestCursor}` });
  expect(update.messages).toHaveLength(2);
  const linked = await ask('post', `${session}/messages`, { text: 'Send me a link to pay $5' });
  expect(linked.displays).toMatchObject([{ type: 'link' }]);
  expect((await ask('get', session)).waiting).toMatchObject([{ status: 'pending' }]);
  expect(await ask('post', `${session}/events`, { text: 'Shipped.' })).toEqual({});
  const queued = { headers: { prefer: 'respond-async' } };
  expect(await ask('post', `${session}/messages`, { text: 'Hello' }, queued)).toEqual({});
  expect((await ask('post', '/agent/wakeups', { ticket: 'none' })).code).toBe('ticket_not_found');
  for (const path of ['tasks', 'sweep'])
    expect((await ask('post', `/agent/${path}`, {})).status).toBe(401);
  for (const path of ['sessions', 'features', 'health', 'ready'])
    await ask('get', `/agent/${path}`);
  expect((await ask('delete', `${session}/waiting/{waitingId}`)).code).toBe('waiting_not_found');
  expect(await ask('get', '/agent/inbox')).toEqual({ items: [] });
  expect(await ask('get', '/agent/inbox/failed')).toEqual({ items: [] });
  expect((await ask('get', '/agent/inbox/{itemId}')).code).toBe('item_not_found');
  const bodies = {
    answer: { approve: true },
    messages: { text: 'Hi' },
    resolve: { happened: true },
    close: {},
  };
  for (const [route, body] of Object.entries(bodies)) {
    const refused = await ask('post', `/agent/inbox/{itemId}/${route}`, body);
    expect(refused.code).toBe('item_not_found');
  }
  expect((await ask('get', '/agent/audit')).code).toBe('not_an_auditor');
  const run = { threadId: 't', runId: 'r', messages: [{ id: 'm', role: 'user', content: 'Hi' }] };
  const { AgUiRunRequest } = document.components.schemas;
  expect(findErrors(document, AgUiRunRequest, run)).toEqual([]);
  expect(findErrors(document, AgUiRunRequest, { ...run, threadId: '' })).not.toEqual([]);
  expect(readEvents(await ask('post', '/agent/ag-ui', run)).at(-1).type).toBe('RUN_FINISHED');
  expect((await ask('post', `${session}/files`, {})).code).toBe('files_not_allowed');
  expect((await ask('get', `${session}/files/{fileId}`)).code).toBe('file_not_found');
  expect((await ask('get', '/agent/inbox/{itemId}/files/{fileId}')).code).toBe('item_not_found');
  const { token: guestToken } = await ask('post', '/agent/guests');
  expect(await ask('post', `${session}/claim`, { guestToken })).toEqual({});
  expect((await ask('get', '/agent/user/export')).sessions).toHaveLength(2);
  await ask('delete', session);
  expect((await ask('get', session)).status).toBe(404);
  await ask('delete', '/agent/user');
  for (const [method, path] of [...untried]
    .map((one) => one.split(' '))
    .filter(([, path]) => path.startsWith('/tools/'))) {
    await ask(
      method,
      path,
      method === 'post' ? { args: { name: ['river'] }, context: { userId: 'demo' } } : undefined,
    );
  }
  expect([...untried]).toEqual([]);
});

test("a payment's streamed events, receipts and transcript fit it", async () => {
  const operation = document.paths['/agent/sessions/{sessionId}/messages'].post;
  const eventSchema = operation.responses[200].content['text/event-stream']['x-event-schema'];
  expect(operation.parameters.map(({ name }) => name)).toContain('X-Request-Age');
  const session = await connect(`${stack.url}/agent`).open();
  const headers = { accept: 'text/event-stream', 'x-request-age': '0' };
  const asking = await session.stream('Pay $12 on B-1001 with pm_card_visa', headers);
  const paying = readEvents((await session.answer(asking.at(-1).confirmation, true, headers)).body);
  const events = [...asking, ...paying];

  expect(new Set(events.map(({ type }) => type))).toEqual(
    new Set(['step', 'call', 'result', 'text', 'confirmation', 'receipt', 'done']),
  );
  expect(events.flatMap((event) => findErrors(document, eventSchema, event))).toEqual([]);
  expect(findErrors(document, eventSchema, { type: 'receipt', id: 'a' })).not.toEqual([]);

  const { Session, Envelope } = document.components.schemas;
  const paid = (await session.read()).messages.at(-1);
  expect(paid).toMatchObject({ receipts: [{ status: 'done' }] });
  expect(findErrors(document, Session.properties.messages.items, paid)).toEqual([]);
  expect(findErrors(document, Envelope, { status: 'Unknown', receipt: 'Not known.' })).toEqual([]);
});

test("rules' decisions, a withheld reply and a manifest with every rule fit it", async () => {
  const refund = spyTool('refund', {
    after: [{ tool: 'verify', withinSeconds: 60 }],
    from: { note: ['user'] },
    budget: { amount: () => 1, most: 5, hours: 24, currency: 'USD' },
    check: () => failure('too_late', 'It is too late.'),
    logOnly: ['check'],
  });
  const { session } = await startSession({
    tools: [spyTool('verify'), refund],
    script: [call('verify'), call('refund', { note: 'invented' })],
    checkReply: () => ({ retry: 'Say less.' }),
  });
  const events = await session.stream('Refund it');

  expect(events.at(-1).stopped).toBe('withheld');
  expect(events).toContainEqual(expect.objectContaining({ type: 'decision', rule: 'checkReply' }));
  const { decisions } = events.findLast(({ type }) => type === 'result');
  expect(new Set(decisions.map(({ verdict }) => verdict))).toEqual(
    new Set(['allowed', 'would_refuse', 'refused']),
  );
  const { TurnEvent, Manifest } = document.components.schemas;
  expect(events.flatMap((event) => findErrors(document, TurnEvent, event))).toEqual([]);
  expect(findErrors(document, Manifest, refund.manifest)).toEqual([]);
});

test('the inbox, a hand-over and the audit fit it', async () => {
  const { session, sam, refer, pass, model } = await startStaffed({
    tools: [personTool()],
    audit: { roles: ['staff'] },
  });
  const { schemas } = document.components;
  const expectFit = (name, value) => expect(findErrors(document, schemas[name], value)).toEqual([]);
  await sam.answer((await refer(80)).item, { approve: true, note: 'Fine.' });
  await pass(2000);
  await sam.answer((await refer(90)).item, { approve: false, note: 'No.' });
  await pass(2000);
  await refer(100);
  // The clock is stopped, and items of the same instant have no order.
  await pass(1000);
  model.script.push(call('askForPerson'));
  const turn = await session.send('A person, please');
  expect(turn.stopped).toBe('handed_over');
  expectFit('Turn', turn);

  const items = await sam.inbox();
  expect(items.map(({ kind }) => kind)).toEqual(['approval', 'hand_over']);
  expectFit('InboxList', { items });
  await sam.write(items[1], { text: 'Hello.' });
  const { body: detail } = await sam.read(items[1]);
  expect(detail.messages.at(-1).role).toBe('staff');
  expectFit('InboxDetail', detail);
  const { body: again } = await sam.read(items[0]);
  expect(again.earlier).toHaveLength(1);
  expectFit('InboxDetail', again);
  const read = await session.read();
  expect(read.waiting.map(({ status }) => status).sort()).toEqual(['handed_over', 'with_staff']);
  expectFit('Session', read);

  const page = await sam.audit();
  expect(page.records).toContainEqual(expect.objectContaining({ refusal: expect.anything() }));
  expectFit('AuditPage', page);
  for (const record of page.records) expectFit('AuditRecord', record);
});

test("a plan's guarded values and a confirmation's terms fit it", async () => {
  const context = { userId: 'demo', roles: ['staff'], idempotencyKey: 'k1' };
  const ask = async (path, args) =>
    (await connect(stack.url).request('POST', `/tools/${path}`, { args, context })).body;
  const { ToolPlan, ToolResponse, ToolContext } = document.components.schemas;
  const plan = await ask('saveContact/plan', { email: 'demo@example.com' });
  expect(plan.guarded).toHaveLength(1);
  expect(findErrors(document, ToolPlan, plan)).toEqual([]);

  const [{ IdKey }] = (await ask('listGroups', {})).result.items;
  const asking = await ask('deleteGroup', { groupIdKey: IdKey });
  expect(asking.terms).toEqual({ version: expect.any(String), plan: expect.any(String) });
  expect(findErrors(document, ToolResponse, asking)).toEqual([]);
  expect(findErrors(document, ToolContext, { ...context, terms: asking.terms })).toEqual([]);
});

test("a recursive schema's references hold", () => {
  const node = z.object({
    label: z.string(),
    get children() {
      return z.array(node).optional();
    },
  });
  const written = writeOpenApi({ agent: {}, tools: [spyTool('plant', { parameters: node })] });
  const { schema } = written.paths['/tools/plant'].post.requestBody.content['application/json'];
  const tree = (label) => ({ args: { label: 'a', children: [{ label }] } });
  expect(findErrors(written, schema, tree('b'))).toEqual([]);
  expect(findErrors(written, schema, tree(1))).toMatchObject([
    { instancePath: '/args/children/0/label' },
  ]);
});
