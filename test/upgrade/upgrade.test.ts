// Today's agent on stores that earlier releases wrote: see record.ts. These tests know only what a
// client, a tool or `deliver` can see, so they must outlast any change to the engine.
import { describe, expect, test, vi } from 'vitest';
import { call, outcomesOf, say } from '../support/agent.js';
import { responsesIn, skipTime } from '../support/durability.js';
import { expectDeletion, expectReplays, expectSameViews } from './expectations.js';
import { listFixtures } from './fixture.js';
import { CLOCKS, restore } from './restore.js';
import { LINK } from './shop.js';

const OVER_A_DAY = 25 * 3_600_000;
const textsOf = (messages) => messages.map(({ role, text }) => `${role}: ${text}`);

test.each(listFixtures().filter((name) => !name.includes('-app-')))(
  '%s reads as it did, replays its turns and is deleted',
  async (name) => {
    const restored = await restore(name);
    await expectSameViews(restored);
    await expectReplays(restored);
    await expectDeletion(restored);
    expect(restored.shop.runs).toEqual([]);
  },
);

describe('a confirmation of 95ede77', () => {
  test.each(['confirmation', 'confirmation-second-of-two'])(
    'runs its call once, under its key: %s',
    async (name) => {
      const { held, seen, sam, shop, approve } = await restore(`95ede77-${name}`);
      const { receipts } = await approve();
      expect(receipts).toMatchObject([{ status: 'done', text: 'Done: donate.' }]);
      expect((await approve()).receipts).toEqual(receipts);
      expect(shop.runs).toMatchObject([{ key: held.key, args: { amount: 30 } }]);
      const { records } = await sam.audit();
      expect(records).toHaveLength(seen.audit.length + 1);
      expect(records.find(({ idempotencyKey }) => idempotencyKey === held.key)).toMatchObject({
        summaries: [{ summary: 'Donate 30?' }],
        approvals: [{ by: 'demo', summary: 'Donate 30?' }],
        outcome: { status: 'done' },
      });
    },
  );

  test('can be declined', async () => {
    const { held, session, shop, expectBudgetUsed } = await restore('95ede77-confirmation-budget');
    const { body } = await session.answer({ id: held.confirmationId }, false);
    expect(body.receipts).toMatchObject([{ status: 'not_done' }]);
    expect(shop.runs).toEqual([]);
    await expectBudgetUsed(0);
  });

  test('expires when it would have', async () => {
    const { held, session, shop, receipts } = await restore('95ede77-confirmation');
    skipTime(541_000);
    await session.answer({ id: held.confirmationId }, true);
    await session.send('Did it go through?');
    expect(await receipts()).toMatchObject([{ status: 'not_done' }]);
    expect(shop.runs).toEqual([]);
  });

  test('spends its budget', async () => {
    const { held, approve, ranKeys, expectBudgetUsed } = await restore(
      '95ede77-confirmation-budget',
    );
    await approve();
    expect(ranKeys()).toEqual([held.key]);
    await expectBudgetUsed(30);
  });

  test('keeps its prerequisite and its remembered values', async () => {
    const { held, shop, approve } = await restore('95ede77-confirmation-prerequisite');
    await approve();
    const getOrder = { orderId: 'A-17', note: 'Leave it at the door.' };
    const args = { orderId: 'A-17', city: 'Oslo' };
    expect(shop.runs).toMatchObject([
      { key: held.key, args, context: { prerequisites: { getOrder } } },
    ]);
  });

  test('that needs staff goes to them, and then runs', async () => {
    const { held, sam, shop, approve, settle, ranKeys, expectTold } = await restore(
      '95ede77-confirmation-staff',
    );
    const { receipts } = await approve();
    expect(receipts).toMatchObject([{ status: 'pending' }]);
    expect(shop.runs).toEqual([]);
    await sam.answer((await sam.inbox())[0], { approve: true });
    await settle();
    expect(ranKeys()).toEqual([held.key]);
    await expectTold('done', receipts[0].id);
  });

  test('is followed by the other one of its model step', async () => {
    const { held, session, model, shop, approve } = await restore(
      '95ede77-confirmation-first-of-two',
    );
    const next = await approve();
    expect(next.confirmation.summary).toBe('(2 of 2) Donate 5?');
    await session.approve(next);
    expect(shop.runs).toMatchObject([
      { key: held.key, args: { amount: 30 } },
      { args: { amount: 5 } },
    ]);
    expect(responsesIn(model.last())).toEqual(['donate: Success', 'donate: Success']);
  });

  test('is answered by a typed yes', async () => {
    const { held, session, ranKeys } = await restore('95ede77-confirmation-by-text');
    expect((await session.send('yes')).receipts).toMatchObject([{ status: 'done' }]);
    expect(ranKeys()).toEqual([held.key]);
  });

  test('that was delivered is answered by a queued yes, and is not delivered again', async () => {
    const { held, session, delivered, settle, ranKeys } = await restore(
      '95ede77-confirmation-delivered',
    );
    await session.post('yes', { prefer: 'respond-async' });
    await settle();
    expect(ranKeys()).toEqual([held.key]);
    expect(delivered).toMatchObject([{ replyTo: '+12025550101', receipts: [{ status: 'done' }] }]);
  });
});

describe.each(CLOCKS)('what waited in 95ede77, moved on by %s', (clock) => {
  const open = (name) => restore(`95ede77-${name}`, { clock });

  test.each(['pending', 'unknown'])(
    'a call that is %s ends, and is not sent again',
    async (name) => {
      const { held, seen, shop, settle, expectTold, expectAmended, expectBudgetUsed } =
        await open(name);
      expect(seen.waiting).toMatchObject([{ status: name }]);
      shop.effects[0].state = 'done';
      await settle();
      expect(shop.runs).toEqual([]);
      expect(shop.looks.at(-1)).toMatchObject({ idempotencyKey: held.key, userId: 'demo' });
      await expectTold('done');
      await expectAmended('done');
      await expectBudgetUsed(30);
      skipTime(OVER_A_DAY);
      await expectBudgetUsed(0);
    },
  );

  test('an outcome that was found is told', async () => {
    const { seen, shop, settle, expectTold, expectAmended, expectBudgetUsed } =
      await open('outcome-queued');
    expect(seen.session.messages.at(-1).receipts).toMatchObject([{ status: 'pending' }]);
    // The provider may have forgotten it since.
    shop.effects.length = 0;
    await settle();
    expect(shop.runs).toEqual([]);
    await expectTold('done');
    await expectAmended('done');
    await expectBudgetUsed(30);
  });

  test('a call that staff never answer expires, and frees its budget', async () => {
    const { seen, sam, shop, settle, expectTold, expectAmended, expectBudgetUsed } =
      await open('with-staff');
    vi.setSystemTime(new Date(seen.inbox[0].expiresAt));
    await settle();
    expect([shop.runs, await sam.inbox()]).toEqual([[], []]);
    await expectTold('not_done');
    await expectAmended('not_done');
    await expectBudgetUsed(0);
  });

  test('a call that staff approved runs once', async () => {
    const { held, shop, settle, expectTold, expectAmended, expectBudgetUsed } =
      await open('staff-approved');
    await settle();
    const approvals = [{ by: 'demo' }, { by: 'sam' }];
    expect(shop.runs).toMatchObject([
      { key: held.key, args: { amount: 30 }, context: { userId: 'demo', approvals } },
    ]);
    await expectTold('done');
    const record = await expectAmended('done');
    expect(record.approvals).toMatchObject([{ by: 'demo' }, { by: 'sam', note: 'Fine.' }]);
    await expectBudgetUsed(30);
  });

  test('a call that staff approved, and whose answer was lost, ends as done', async () => {
    const { fixture, shop, settle, expectTold, expectAmended, expectBudgetUsed } =
      await open('staff-sent');
    await settle();
    expect(shop.effects).toEqual(fixture.effects);
    await expectTold('done');
    await expectAmended('done');
    await expectBudgetUsed(30);
  });

  test('a queued message gets one turn, even if it is sent again', async () => {
    const { fixture, model, shop, delivered, resend, settle, newMessages } =
      await open('message-queued');
    model.script.push(call('book', { amount: 30 }), say('Booked.'));
    await settle();
    expect(delivered).toMatchObject([{ text: 'Booked.', receipts: [{ status: 'done' }] }]);
    expect((await resend(fixture.requests.at(-1))).status).toBe(202);
    await settle();
    expect(textsOf(await newMessages())).toEqual(['user: Book 30', 'model: Booked.']);
    expect(shop.runs).toHaveLength(1);
  });

  test('a queued event is told once, even if it is sent again', async () => {
    const { fixture, model, delivered, resend, settle, newMessages } = await open('event-queued');
    model.script.push(say('It is on its way.'));
    await settle();
    expect(delivered).toMatchObject([{ text: 'It is on its way.' }]);
    expect((await resend(fixture.requests.at(-1))).status).toBe(202);
    await settle();
    expect(textsOf(await newMessages())).toEqual([
      'event: The parcel has shipped.',
      'model: It is on its way.',
    ]);
  });

  test('a queued turn that died is finished, and its effect is not repeated', async () => {
    const { fixture, shop, settle, messages, receipts, expectTold, expectAmended } =
      await open('queued-turn-died');
    await settle();
    expect(shop.effects).toEqual(fixture.effects);
    expect((await messages()).filter(({ role }) => role === 'user')).toMatchObject([
      { text: 'Book 30' },
    ]);
    await expectTold('done', (await receipts())[0].id);
    await expectAmended('done');
  });

  test('deliveries go out in order, the first under the id of its failed attempts', async () => {
    const { held, model, delivered, settle } = await open('undelivered');
    await settle();
    expect(delivered).toMatchObject([held.delivery, { text: 'You are welcome.' }]);
    expect(model.requests).toEqual([]);
  });

  test('a message of staff reaches the user once, and staff can hand back', async () => {
    const { held, item, session, sam, model, delivered, settle, newMessages } =
      await open('hand-over');
    const written = ['staff: I am looking for it.'];
    await settle();
    expect(textsOf(delivered)).toEqual(written);
    expect((await sam.write(item, held.message.body, held.message.headers)).status).toBe(200);
    await settle();
    expect(textsOf(await newMessages())).toEqual(written);
    const { body } = await sam.read(item, `?after=${held.itemCursor}`);
    expect(textsOf(body.messages)).toEqual(written);

    expect((await session.send('Thank you')).stopped).toBe('handed_over');
    expect((await sam.close(item, {})).status).toBe(200);
    await settle();
    expect((await session.send('Hello again')).reply).toBe('OK.');
    expect(JSON.stringify(model.last())).toContain('I am looking for it.');
  });
});

describe('a pending call of 95ede77', () => {
  test.each([
    { state: 'done', status: 'done', used: 30 },
    { state: 'failed', status: 'not_done', used: 0 },
  ])('holds its budget until its ticket wakes it as $state', async ({ state, status, used }) => {
    const { held, shop, wake, pass, expectTold, expectAmended, expectBudgetUsed } =
      await restore('95ede77-pending');
    // An amount that was spent would have stopped counting.
    skipTime(OVER_A_DAY);
    await expectBudgetUsed(30);
    shop.effects[0].state = state;
    expect((await wake(held.ticket)).status).toBe(202);
    await pass(5000);
    await expectTold(status);
    await expectAmended(status);
    await expectBudgetUsed(used);
  });

  test('is not run again when the model repeats it', async () => {
    const { session, model, shop } = await restore('95ede77-pending');
    model.script.push(call('createLink', { amount: 30 }));
    expect((await session.send('The link again, please')).displays).toEqual([LINK]);
    expect(shop.runs).toEqual([]);
  });

  test('is followed to its end after its session is deleted', async () => {
    const { agent, session, shop, delivered, settle, expectAmended, expectBudgetUsed } =
      await restore('95ede77-pending');
    await agent.request('DELETE', session.path);
    shop.effects[0].state = 'failed';
    await settle();
    expect(delivered).toEqual([]);
    await expectAmended('not_done');
    await expectBudgetUsed(0);
  });
});

describe('an item of 95ede77', () => {
  test('holds its budget, is approved by its id, and runs once', async () => {
    const { held, item, sam, settle, ranKeys, expectTold, expectAmended, expectBudgetUsed } =
      await restore('95ede77-with-staff');
    skipTime(OVER_A_DAY);
    await expectBudgetUsed(30);
    expect((await sam.answer(item, { approve: true })).status).toBe(200);
    await settle();
    expect(ranKeys()).toEqual([held.key]);
    await expectTold('done');
    expect((await expectAmended('done')).approvals).toMatchObject([{ by: 'demo' }, { by: 'sam' }]);
    await expectBudgetUsed(30);
  });

  test('is refused by its id, with a note for the user', async () => {
    const { item, sam, shop, settle, receipts, expectTold, expectAmended, expectBudgetUsed } =
      await restore('95ede77-with-staff');
    expect((await sam.answer(item, { approve: false, note: 'It arrived.' })).status).toBe(200);
    await settle();
    expect(shop.runs).toEqual([]);
    await expectTold('not_done');
    expect((await receipts()).at(-1).text).toContain('It arrived.');
    expect((await expectAmended('not_done')).refusal).toMatchObject({ by: 'sam' });
    await expectBudgetUsed(0);
  });

  test("is withdrawn by its receipt's id", async () => {
    const { held, item, sam, shop, withdraw, settle, expectTold, expectAmended, expectBudgetUsed } =
      await restore('95ede77-with-staff');
    expect((await withdraw(held.receiptId)).status).toBe(204);
    expect((await sam.answer(item, { approve: true })).body.code).toBe('item_withdrawn');
    await settle();
    expect(shop.runs).toEqual([]);
    await expectTold('not_done');
    await expectAmended('not_done');
    await expectBudgetUsed(0);
  });

  test('that is a hand-over is withdrawn by the user', async () => {
    const { seen, session, sam, withdraw, settle } = await restore('95ede77-hand-over');
    expect((await withdraw(seen.waiting[0].id)).status).toBe(204);
    await settle();
    expect(await sam.inbox()).toEqual([]);
    expect((await session.send('Hello again')).reply).toBe('OK.');
  });

  test.each(['staff-approved', 'ended'])(
    'that was answered takes a retry of that answer, and no other: %s',
    async (name) => {
      const { held, item, sam } = await restore(`95ede77-${name}`);
      const { body, headers } = held.answer;
      expect((await sam.answer(item, body, headers)).status).toBe(200);
      expect((await sam.answer(item, { approve: !body.approve })).body).toMatchObject({
        code: 'already_answered',
        detail: expect.stringContaining('sam'),
      });
    },
  );
});

describe.each([
  { name: 'approved-died', used: 30 },
  { name: 'unapproved-died', used: 0 },
])('a call of 95ede77 whose instance died: $name', ({ name, used }) => {
  test.each(['the same request', 'another message'])('is found done by %s', async (next) => {
    const { fixture, session, shop, resend, expectAmended, expectBudgetUsed } = await restore(
      `95ede77-${name}`,
    );
    const { body } = await (next === 'another message'
      ? session.post('Did it go through?')
      : resend(fixture.requests.at(-1)));
    expect(body.receipts).toMatchObject([{ status: 'done' }]);
    expect(shop.effects).toEqual(fixture.effects);
    await expectAmended('done');
    await expectBudgetUsed(used);
  });

  test('stays unknown, and is not sent, if the provider has no trace of it', async () => {
    const { session, shop, expectAmended, expectBudgetUsed } = await restore(`95ede77-${name}`);
    shop.effects.length = 0;
    expect((await session.send('Cancel that')).receipts).toMatchObject([{ status: 'unknown' }]);
    expect(shop.runs).toEqual([]);
    await expectAmended('unknown');
    await expectBudgetUsed(used);
  });
});

describe('what had ended in 95ede77', () => {
  test('is not taken up again, and what was spent counts for its hours', async () => {
    const { seen, sam, shop, delivered, settle, newMessages, expectBudgetUsed } =
      await restore('95ede77-ended');
    await settle();
    expect([shop.runs, delivered, await newMessages()]).toEqual([[], [], []]);
    expect((await sam.audit('?tool=pay&userId=demo')).records).toMatchObject(seen.audit.slice(1));
    await expectBudgetUsed(30);
    skipTime(OVER_A_DAY);
    await expectBudgetUsed(0);
  });

  test('is in the history that the model gets', async () => {
    const { session, model } = await restore('95ede77-ended');
    await session.send('What have I paid?');
    expect(responsesIn(model.last())).toEqual([
      'pay: Success',
      'pay: Error',
      'pay: Error',
      'refund: Pending',
    ]);
  });

  test("the audit's cursor leads to its next page", async () => {
    const { held, seen, sam } = await restore('95ede77-many-records');
    const { records } = await sam.audit(`?cursor=${held.auditCursor}`);
    const amounts = [...seen.audit, ...records].map(({ input }) => input.amount);
    expect(amounts.sort((first, second) => first - second)).toEqual([...Array(51).keys()]);
  });
});

describe.each(['6b138d2', '95ede77'])('a conversation of %s', (release) => {
  test('is paged by the cursors that it gave out', async () => {
    const { held, agent, session } = await restore(`${release}-many-pages`);
    const older = await session.read(`?cursor=${held.messagesCursor}`);
    expect(textsOf(older.messages)).toEqual(['user: Message 1', 'model: OK.']);
    const { body } = await agent.request('GET', `/sessions?cursor=${held.sessionsCursor}`);
    expect(body.sessions).toHaveLength(1);
    expect(held.listedSessions).not.toContain(body.sessions[0].sessionId);
  });

  test('is found by its key, and goes on with its whole history', async () => {
    const { held, agent, model } = await restore(`${release}-many-pages`);
    const session = await agent.open('chat');
    expect(session.id).toBe(held.sessionId);
    await session.send('Message 52');
    expect(JSON.stringify(model.last()).match(/Message \d+/g)).toEqual(
      Array.from({ length: 52 }, (_, index) => `Message ${index + 1}`),
    );
  });

  test('goes on after a prerequisite that was cut', async () => {
    const { session, model, shop } = await restore(`${release}-cut-prerequisite`);
    // What was cut off is lost, so the agent may refuse this call. It must not leave it in doubt.
    model.script.push(call('printOrder'));
    const { calls } = await session.send('Print it');
    expect(calls[0].result.status).toBe(shop.runs.length > 0 ? 'Success' : 'Error');

    model.script.push(call('getOrder'), call('printOrder'));
    expect(outcomesOf(await session.send('Look again'))).toEqual(['Success', 'Success']);
    expect(shop.runs.at(-1).context.prerequisites).toEqual({
      getOrder: { orderId: 'A-17', note: 'Leave it at the door.' },
    });
  });
});
