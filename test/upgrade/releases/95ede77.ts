// Format 2.
import { unknownOutcome } from 'surehand';
import { commit } from 'surehand/store';
import { expect, vi } from 'vitest';
import app from '../../../functions/agent.js';
import { sampleAccounts } from '../../../functions/payments/sample-accounts.js';
import sandbox from '../../../functions/payments/webhooks/sandbox.js';
import { call, say, serve, together } from '../../support/agent.js';
import { withKey } from '../../support/durability.js';
import { startStaffed } from '../../support/staff.js';
import {
  askToPay,
  askToPayByCard,
  authorize,
  cutPrerequisite,
  dieIn,
  manyPages,
  recordWith,
} from './recorder.js';

const start = ([tool, ...tools], options) =>
  startStaffed({ tool, tools, audit: { roles: ['staff'] }, ...options });

const scenario = recordWith(async ({ store, shop, options }) => {
  const deliver = vi.fn();
  return { ...(await start(shop.defineTools(), { store, deliver, ...options })), deliver };
});

/** Cloud Tasks keeps a task until it is answered, so it would send these again. */
async function dieInTask({ tasks, pass }, arm) {
  const before = [...tasks];
  await dieIn((never) => (arm(never), pass()));
  tasks.unshift(...before.filter((task) => !tasks.includes(task)));
}

// Confirmations

const asking = (text, ...script) =>
  async function ({ send, shop }) {
    const { confirmation } = await send(text, ...script);
    return { confirmationId: confirmation.id, key: shop.askedKeys[0] };
  };
const donate = (amount) => call('donate', { amount });

scenario('confirmation', asking('Donate 30', donate(30)));
scenario('confirmation-budget', asking('Pay 30', call('pay', { amount: 30 })));
scenario('confirmation-staff', asking('Refund 30', call('refund', { amount: 30 })));
scenario('confirmation-by-text', asking('Donate 30', donate(30)), { confirmByText: true });
scenario('confirmation-first-of-two', asking('Donate 30 and 5', together(donate(30), donate(5))));
scenario(
  'confirmation-prerequisite',
  asking(
    'Send order A-17 again, to Oslo',
    call('getOrder', { orderId: 'A-17', city: 'Oslo' }),
    call('reorder'),
  ),
);

scenario('confirmation-second-of-two', async ({ send, approve, shop }) => {
  const second = await approve(await send('Donate 5 and 30', together(donate(5), donate(30))));
  return { confirmationId: second.confirmation.id, key: shop.askedKeys.at(-1) };
});

scenario(
  'confirmation-delivered',
  async ({ queue, pass, deliver, shop }) => {
    await queue('Donate 30', donate(30));
    await pass(2000);
    return { confirmationId: deliver.mock.lastCall[0].confirmation.id, key: shop.askedKeys[0] };
  },
  { confirmByText: true },
);

// Open calls

function describeCall({ shop }, { receipts }) {
  const [{ key, context }] = shop.runs;
  return { key, ticket: context.ticket, receiptId: receipts[0].id };
}

async function offerLink(stage) {
  const link = call('createLink', { amount: 30 });
  const turn = await stage.send('A link for 30', link, say('Here it is.'));
  // The first looks have found nothing new.
  await stage.pass(5000);
  return describeCall(stage, turn);
}

scenario('pending', offerLink);

scenario('unknown', async (stage) => {
  stage.shop.afterEffect = () => unknownOutcome();
  const asked = await stage.send('Pay 30', call('pay', { amount: 30 }));
  return describeCall(stage, await stage.approve(asked, say('It may have gone through.')));
});

scenario('outcome-queued', async (stage) => {
  const held = await offerLink(stage);
  stage.shop.effects[0].state = 'done';
  // One task only: the look that finds the outcome, and not the one that would tell it.
  await stage.dispatch(stage.tasks.shift());
  expect((await stage.sam.audit()).records[0].outcome.status).toBe('done');
  return held;
});

// Staff

async function refer({ send, approve, pass, sam, shop }, amount = 30) {
  const asked = await send(`Refund ${amount}`, call('refund', { amount }));
  const { receipts } = await approve(asked, say('Staff will look at it.'));
  await pass();
  const [item] = await sam.inbox();
  return { itemId: item.id, receiptId: receipts[0].id, key: shop.askedKeys.at(-1) };
}

async function answerAsStaff({ sam }, { itemId }, body) {
  const answer = { body, headers: withKey('answer') };
  expect((await sam.answer({ id: itemId }, body, answer.headers)).status).toBe(200);
  return answer;
}

async function approveAsStaff(stage) {
  const held = await refer(stage);
  return { ...held, answer: await answerAsStaff(stage, held, { approve: true, note: 'Fine.' }) };
}

scenario('with-staff', (stage) => refer(stage));
scenario('staff-approved', approveAsStaff);

scenario('staff-sent', async (stage) => {
  const held = await approveAsStaff(stage);
  await dieInTask(stage, (never) => (stage.shop.afterEffect = never));
  return held;
});

scenario('hand-over', async ({ send, pass, sam, store }) => {
  await send('A person, please', call('askForPerson'));
  await pass();
  const [item] = await sam.inbox();
  const { latestCursor } = (await sam.read(item)).body;
  const message = { body: { text: 'I am looking for it.' }, headers: withKey('message') };
  await dieIn((never) => {
    // The first commit queues the message, and the second would take it from the queue.
    const queueIt = store.commit;
    vi.spyOn(store, 'commit').mockImplementationOnce(queueIt).mockImplementationOnce(never);
    return sam.write(item, message.body, message.headers);
  });
  return { itemId: item.id, message, itemCursor: latestCursor };
});

// Instances that died

scenario('approved-died', async ({ send, approve, shop }) => {
  const asked = await send('Pay 30', call('pay', { amount: 30 }));
  await dieIn((never) => ((shop.afterEffect = never), approve(asked)));
  return { key: shop.runs[0].key };
});

scenario('unapproved-died', async ({ send, shop }) => {
  await dieIn(
    (never) => ((shop.afterEffect = never), send('Book 30', call('book', { amount: 30 }))),
  );
  return { key: shop.runs[0].key };
});

scenario('queued-turn-died', async (stage) => {
  await stage.queue('Book 30', call('book', { amount: 30 }));
  await dieInTask(stage, (never) => stage.model.script.push(never));
  return { key: stage.shop.runs[0].key };
});

// The queue and deliveries

scenario('message-queued', async ({ send, queue }) => {
  await send('Hello', say('Hello.'));
  await queue('Book 30');
});

scenario('event-queued', async ({ send, event }) => {
  await send('Hello', say('Hello.'));
  await event('The parcel has shipped.');
});

scenario('undelivered', async ({ queue, pass, deliver }) => {
  deliver.mockRejectedValue(new Error('The channel is down.'));
  await queue('Book 30', call('book', { amount: 30 }), say('Booked.'));
  await pass(2000);
  await queue('Thanks', say('You are welcome.'));
  await pass(2000);
  return { delivery: deliver.mock.lastCall[0] };
});

// What has ended

scenario('ended', async (stage) => {
  const { send, approve, decline, pass } = stage;
  await approve(await send('Pay 30', call('pay', { amount: 30 })), say('Paid.'));
  await decline(await send('Pay 10', call('pay', { amount: 10 })), say('Not paid.'));
  await send('Pay 90', call('pay', { amount: 90 }), say('That is too much.'));
  const held = await refer(stage, 20);
  const answer = await answerAsStaff(stage, held, { approve: false, note: 'It was delivered.' });
  await pass(2000);
  return { itemId: held.itemId, answer };
});

scenario('cut-prerequisite', cutPrerequisite);
scenario('many-pages', manyPages);

scenario('many-records', async ({ send, sam }) => {
  const calls = Array.from({ length: 51 }, (_, index) => call('book', { amount: index }));
  // A model step may make only 20 calls.
  const steps = [0, 17, 34].map((first) => together(...calls.slice(first, first + 17)));
  await send('Book them all', ...steps, say('Booked.'));
  const { nextCursor } = await sam.audit();
  expect(nextCursor).toBeDefined();
  return { auditCursor: nextCursor };
});

// The reference app

const withApp = recordWith(({ store }) => start(app.tools, { store }));
const appScenario = (name, play) =>
  withApp(`app-${name}`, async (stage) => {
    const pagesUrl = await serve(sandbox.handler);
    vi.stubEnv('SUREHAND_WEBHOOK_URL_SANDBOX', pagesUrl);
    await commit(sampleAccounts());
    return { pagesUrl, ...(await play(stage)) };
  });

async function refundPayment(stage, paymentMethodId, amount) {
  await stage.approve(await askToPay(stage, paymentMethodId), say('I have sent the payment.'));
  await stage.pass(5000);
  const { calls } = await stage.send('My payments', call('listPayments'), say('There is one.'));
  const [paymentIdKey] = JSON.stringify(calls[0].result).match(/(?<="IdKey":")[^"]+/);
  const asked = await stage.send(
    `Refund $${amount}`,
    call('refundPayment', { paymentIdKey, amount }),
  );
  return (await stage.approve(asked, say('It is under way.'))).receipts[0];
}

appScenario('confirmation', askToPayByCard);

appScenario('link', async ({ send, pass }) => {
  const link = call('createPaymentLink', { amount: 100 });
  const turn = await send('A link for $100 on B-1001', authorize(), link, say('Here it is.'));
  await pass(5000);
  return { url: turn.displays[0].url, receiptId: turn.receipts[0].id };
});

appScenario('refund-with-staff', async (stage) => {
  const receipt = await refundPayment(stage, 'pm_card_visa', 80);
  await stage.pass();
  return { receiptId: receipt.id, itemId: (await stage.sam.inbox())[0].id };
});

appScenario('refund-unknown', async (stage) => {
  const receipt = await refundPayment(stage, 'pm_card_timeoutAfterCharge', 30);
  expect(receipt.status).toBe('unknown');
  return { receiptId: receipt.id };
});
