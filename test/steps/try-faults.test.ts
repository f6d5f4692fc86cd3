import { beforeEach, expect, test, vi } from 'vitest';
import { failure, pending, success } from '../../shared/index.js';
import { tryFaults } from '../../shared/testing/index.js';
import { openShop, threeSteps, throwing } from './shop.js';

let shop;
beforeEach(() => void (shop = openShop()));
const before = () => void (shop.made.length = 0);
const attempt = (options, definition?, more?) =>
  tryFaults(threeSteps(shop, options, definition), {}, { before, ...more });

test('every step and undo meets every fault, and all or nothing stands', async () => {
  const log = vi.spyOn(console, 'log');
  function after({ status }) {
    const undone = shop.names().filter((name) => name.startsWith('un'));
    if (status === 'done') expect(shop.names()).toEqual(['a', 'b', 'c']);
    else expect(shop.made).toHaveLength(undone.length * 2);
  }
  const runs = await attempt({}, {}, { after });
  const expected = ['a', 'b', 'c'].flatMap((name) =>
    [
      [name, 'done'],
      [`undo ${name}`, 'not_done'],
    ].flatMap(([step, status]) =>
      ['before', 'lost', 'crash'].map((fault) => ({ step, fault, status, isStuck: false })),
    ),
  );
  expect(runs.slice(1)).toEqual(expected);
  expect(log.mock.lastCall[0]).toMatch(
    /^Step +Fault +Outcome\n[^]*\nundo b +its answer is lost +not done\n/,
  );
  log.mockRestore();
});

test('what can be neither found nor repeated is reported as stuck', async () => {
  const runs = await attempt({ b: { find: undefined, undo: () => 1 } });
  const stuck = runs
    .filter(({ isStuck }) => isStuck)
    .map(({ step, status }) => `${step}: ${status}`);
  expect([...new Set(stuck)]).toEqual(['b: unknown', 'undo b: partly_done']);
});

test.each([
  [{ find: undefined, idempotent: true }, /"b".*claims to be idempotent/],
  [{ idempotent: true }, /"b".*claims to be idempotent/],
  [{ find: () => null }, /"b".*find missed/],
  [{ find: throwing }, /"b".*find missed/],
  [{ find: () => failure('gone', 'Gone.') }, /"b".*find gave a failure/],
  [{ run: throwing, find: undefined }, /stuck even so[^]*The connection closed/],
  [{ find: () => ({ id: 1 }) }, /"b".*find found something/],
  [
    { undo: { run: () => crypto.randomUUID(), idempotent: true } },
    /"undo b".*claims to be idempotent/,
  ],
  [{ undo: { run: () => 1, find: () => undefined } }, /"undo b".*find missed/],
])('a lie is caught: %j', (b, message) => expect(attempt({ b })).rejects.toThrow(message));

test('an undo may say that nothing was left to do', async () => {
  const held = new Set();
  const b = {
    run: (key) => (held.add(key), key),
    find: undefined,
    idempotent: true,
    undo: { run: (key) => held.delete(key), idempotent: true },
  };
  expect(await attempt({ b })).toHaveLength(19);
});

test('an undo is also tried with the result that find gave', async () => {
  const undo = vi.fn();
  await attempt({
    b: { find: (key) => shop.made.some((one) => one.key === key) || undefined, undo },
  });
  expect(undo.mock.calls.map(([result]) => result)).toContain(true);
});

test("after's complaint names the step and the fault", async () => {
  const after = ({ step, fault }) => expect([step, fault]).not.toEqual(['c', 'crash']);
  await expect(attempt({}, {}, { after })).rejects.toThrow(
    /at "c", with the fault "crash": expected/,
  );
});

test('it goes through staff, and leaves what is pending so', async () => {
  const confirm = () => ({ summary: 'Sure?', approvers: ['staff'] });
  const b = {
    run: (key) => (shop.made.push({ key }), pending()),
    find: (key) => shop.made.find((one) => one.key === key) && pending(),
  };
  const runs = await attempt({ b }, { confirm });
  expect(runs.filter(({ step }) => step === 'b').map(({ status }) => status)).toEqual([
    'pending',
    'pending',
    'pending',
  ]);
});

test('a call that is refused proves nothing', () =>
  expect(attempt({}, { roles: ['staff'] })).rejects.toThrow(/fails before it has any effect/));

test('a handler without steps is held to its claims too', async () => {
  const run = () => success(crypto.randomUUID());
  expect((await attempt({}, { run })).map(({ isStuck }) => isStuck)).toEqual([
    false,
    true,
    true,
    true,
  ]);
  await expect(attempt({}, { run, idempotent: true })).rejects.toThrow(/claims to be idempotent/);
  await expect(attempt({}, { run, recover: () => undefined })).rejects.toThrow(/recover missed/);
});
