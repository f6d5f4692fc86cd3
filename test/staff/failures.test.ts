import { expect, test } from 'vitest';
import { failure, noData, pending } from '../../shared/index.js';
import { call } from '../support/agent.js';
import { DAY, personTool, refundTool, startStaffed } from '../support/staff.js';

const listFailed = async (staff) => (await staff.request('GET', '/inbox/failed')).body.items;
const refusing = () =>
  refundTool({ run: () => failure('closed', 'The account 4242 4242 4242 4242 is closed.') });

test('a call that staff approved and that then fails is listed with its reason, until it is closed', async () => {
  const { as, sam, refer, pass } = await startStaffed({ tool: refusing() });
  const { item } = await refer();
  await sam.answer(item, { approve: true, note: 'Checked.' });
  await pass(5 * DAY);

  const [failed] = await listFailed(as('kim'));
  expect(failed).toMatchObject({
    id: item.id,
    summary: 'Refund 80?',
    approvals: [{ by: 'demo' }, { by: 'sam', note: 'Checked.' }],
    failure: { reason: expect.stringMatching(/^The account .*4242.* is closed\.$/) },
  });
  expect(failed.failure.reason).not.toContain('4242 4242');
  expect(await sam.inbox()).toEqual([]);
  expect(await listFailed(as('eve', 'finance'))).toEqual([]);
  expect((await as('eve', 'finance').close(item, {})).status).toBe(404);
  // The conversation is out of reach, and the answer stands.
  expect((await sam.read(item)).body.code).toBe('already_answered');
  expect((await as('kim').answer(item, { approve: true })).body.code).toBe('already_answered');

  for (const staff of [sam, as('kim')]) expect((await staff.close(item, {})).status).toBe(200);
  expect(await listFailed(sam)).toEqual([]);
});

test('so is one that changed meanwhile, or that fails after it was pending', async () => {
  let answer = pending();
  const tool = refundTool({ run: () => pending(), recover: () => answer });
  const { sam, refer, pass } = await startStaffed({ tool });
  await sam.answer((await refer(80)).item, { approve: true });
  await pass();
  const { item } = await refer(90);
  tool.shop.version++;
  await sam.answer(item, { approve: true });
  await pass();
  const reasons = async () => (await listFailed(sam)).map(({ failure }) => failure.reason);
  expect(await reasons()).toEqual(['What it is about changed after it was approved.']);

  answer = failure('returned', 'The bank sent it back.');
  await pass(60_000);
  expect(await reasons()).toEqual(['The bank sent it back.', expect.stringContaining('changed')]);
});

test('so is one that finds nothing to act on', async () => {
  const { sam, refer, pass } = await startStaffed({ tool: refundTool({ run: () => noData() }) });
  await sam.answer((await refer()).item, { approve: true });
  await pass();
  expect(await listFailed(sam)).toHaveLength(1);
});

test('a call that was done or refused is not, nor one whose session is deleted', async () => {
  const { agent, session, sam, refer, pass, tool } = await startStaffed();
  await sam.answer((await refer(80)).item, { approve: true });
  await pass();
  await sam.answer((await refer(90)).item, { approve: false });
  await pass();
  expect(await listFailed(sam)).toEqual([]);

  const { item } = await refer(70);
  tool.shop.version++;
  await sam.answer(item, { approve: true });
  await pass();
  expect(await listFailed(sam)).toHaveLength(1);
  await agent.request('DELETE', session.path);
  expect(await listFailed(sam)).toEqual([]);
});

test('a request that comes back says what became of the earlier ones, in any session of that user', async () => {
  const { agent, as, sam, refer, pass, tool } = await startStaffed({ tool: refusing() });
  await as('kim').answer((await refer(80)).item, { approve: false, note: 'No receipt.' });
  await pass();
  await sam.answer((await refer(81)).item, { approve: true });
  await pass();
  await sam.answer((await refer(82, await agent.as('other').open())).item, { approve: false });
  await pass();
  tool.shop.approvers = ['staff', 'finance'];
  const { item } = await refer(83, await agent.open());

  expect((await sam.read(item)).body.earlier).toMatchObject([
    {
      summary: 'Refund 80?',
      failure: { refusedBy: 'kim', reason: expect.stringContaining('No receipt.') },
    },
    { summary: 'Refund 81?', failure: { reason: expect.stringContaining('is closed') } },
  ]);
  expect((await as('eve', 'finance').read(item)).body.earlier).toEqual([]);
});

test('staff are told which colleague wrote a message, and the user is not', async () => {
  const { model, session, sam, as } = await startStaffed({ tools: [personTool()] });
  model.script.push(call('askForPerson'));
  await session.send('A person, please');
  const [item] = await sam.inbox();
  const { latestCursor } = (await sam.read(item)).body;
  await as('kim').write(item, { text: 'Hello.' });

  for (const query of ['', `?after=${latestCursor}`])
    expect((await sam.read(item, query)).body.messages.at(-1)).toMatchObject({ by: 'kim' });
  expect(JSON.stringify(await session.read())).not.toContain('kim');
});
