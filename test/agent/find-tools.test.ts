import { expect, test } from 'vitest';
import { defineToolset } from '../../shared/index.js';
import { call, outcomesOf, spyTool, startSession } from '../support/agent.js';

const THINGS =
  'Invoice Parcel Ticket Voucher Address Review Warranty Booking Basket Product Rental Licence'.split(
    ' ',
  );
const declared = (model) => model.last().tools[0].functionDeclarations.map(({ name }) => name);
const find = (query) => call('findTools', { query });

function start(...script) {
  const tools = THINGS.flatMap((thing) =>
    ['list', 'create', 'update', 'cancel'].map((verb) => spyTool(`${verb}${thing}`)),
  );
  const secret = spyTool('cancelEverything', { roles: ['staff'] });
  const shop = defineToolset({
    name: 'shop',
    onDemand: true,
    instructions: 'Ids begin with S.',
    tools: [...tools, secret],
  });
  return startSession({ tools: [spyTool('greet'), shop], script });
}

test('a tool is declared once it is found, and stays so', async () => {
  const { session, model, agent } = await start(
    find('cancelling my parcels'),
    call('cancelParcel'),
  );
  const turn = await session.send('Stop it');
  expect(model.requests[0].body.tools[0].functionDeclarations.map(({ name }) => name)).toEqual([
    'greet',
    'findTools',
  ]);
  expect(model.requests[0].body.systemInstruction.parts[0].text).toContain('Ids begin with S.');
  const found = turn.calls[0].result.result.tools.map(({ name }) => name);
  expect([found.length, found[0], outcomesOf(turn)]).toEqual([
    8,
    'cancelParcel',
    ['Success', 'Success'],
  ]);
  await session.send('Thanks');
  expect(declared(model)).toEqual(['greet', ...found, 'findTools']);
  await (await agent.open()).send('Hi');
  expect(declared(model)).toEqual(['greet', 'findTools']);
});

test("it finds and calls only what the user's roles allow", async () => {
  const { session, model } = await start(find('everything'), call('cancelEverything'));
  const turn = await session.send('Go');
  expect(outcomesOf(turn)).toEqual(['NoData', 'unknown_tool']);
  expect(turn.calls[1].result.error.message).not.toContain('Parcel');
  model.script.push(find('everything'));
  await session.send('Go', { 'x-user-roles': 'staff' });
  expect(declared(model)).toContain('cancelEverything');
  await session.send('Go');
  expect(declared(model)).not.toContain('cancelEverything');
});

test('a right call of one that was never found works, however it is spelled', async () => {
  const { session, model } = await start(call('default_api.list_basket'));
  expect([outcomesOf(await session.send('Go')), declared(model)]).toEqual([
    ['Success'],
    ['greet', 'listBasket', 'findTools'],
  ]);
});

test('what is declared stays bounded, and has what was found last', async () => {
  const { session, model } = await start(...THINGS.map(find));
  await session.send('Go');
  expect(
    Math.max(...model.requests.map(({ body }) => body.tools[0].functionDeclarations.length)),
  ).toBe(34);
  expect(declared(model)).toContain('cancelLicence');
});

test('a search is no side effect', async () => {
  const { session } = await start({
    parts: [find('nothing'), call('greet')].flatMap(({ parts }) => parts),
  });
  expect(outcomesOf(await session.send('Go'))).toEqual(['NoData', 'Success']);
});
