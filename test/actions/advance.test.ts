import { describe, expect, test } from 'vitest';
import { advance } from '../../shared/agent/actions/advance.js';
import { ask, begin } from '../../shared/agent/actions/stages.js';
import { failure, pending, success, unknownOutcome } from '../../shared/index.js';
import { bareResponse } from '../../shared/tool/protocol/protocol.js';

const DAY = 86_400_000;
const actor = { userId: 'demo' };
const [done, failed] = [bareResponse(success(1)), bareResponse(failure('no', 'No.'))];
const [begun, unknown] = [bareResponse(pending()), bareResponse(unknownOutcome())];
const answer = (given, attempt = 1) => ({ type: 'answer', attempt, answer: given });
const found = (given, attempt = 1) => ({ type: 'found', attempt, answer: given, by: 'recover' });
const go = { type: 'go' };

function reach(own = {}) {
  const traits = { confirm: true, recover: true, cancel: true, timeoutSeconds: 30, ...own };
  const facts = { nonce: 'n', step: 1, index: 0, actor, traits, answerMs: 600_000 };
  const asking = (terms) =>
    ask(begin({ ...facts, given: {} }, 0), { summary: 'Pay?' }, { repairs: [], terms }, 0);
  const after = (start, ...events) =>
    events.reduce((one, next) => advance(one, next, 0).action, start);
  const checked = { type: 'checked', plan: {}, traits };
  const approved = after(asking(), { type: 'approve', actor });
  const sent = after(approved, go);
  const ended = after(sent, answer(done));
  return {
    asked: asking(),
    withStaff: after(asking({ approvers: ['staff'] }), { type: 'approve', actor }, go, checked),
    approved,
    sent,
    pending: after(sent, answer(begun)),
    unknown: after(sent, answer(unknown)),
    stuck: after(sent, answer(unknown), found('gone')),
    ended,
    told: after(ended, { type: 'told', news: ended.news }),
  };
}

/** The new stage or "-" for none, and then the effect. */
function play(before, event, now = 1) {
  const { action, effect } = advance(structuredClone(before), event, now);
  return [action.stage === before.stage ? '-' : action.stage, effect?.kind]
    .filter(Boolean)
    .join(':');
}

const EVENTS = {
  approve: { type: 'approve', actor },
  staffYes: { type: 'staffAnswer', approve: true, by: 'sam' },
  staffNo: { type: 'staffAnswer', approve: false, by: 'sam' },
  withdraw: { type: 'withdraw', reason: 'withdrawn' },
  go,
  checked: { type: 'checked', plan: { objection: failed }, traits: {} },
  success: answer(done),
  failure: answer(failed),
  begun: answer(begun),
  lost: answer('lost'),
  unreached: answer('unreached'),
  foundDone: found(done),
  foundFailed: found(failed),
  foundBegun: found(begun),
  foundNone: found(unknown),
  gone: found('gone'),
  earlyLook: { type: 'look' },
  wakeup: { type: 'look', isWakeup: true },
  lateLook: { type: 'look' },
  lastLook: found(unknown),
  resume: { type: 'resume' },
  resolve: { type: 'resolve', happened: true, by: 'sam' },
  told: { type: 'told', news: 9 },
};

const TABLE = `
              asked     withStaff  approved   sent             pending    unknown    stuck      ended  told
  approve     approved  -          -          -                -          -          -          -      -
  staffYes    -         approved   -          -                -          -          -          -      -
  staffNo     -         ended      -          -                -          -          -          -      -
  withdraw    ended     ended      ended      -                -:cancel   -          -          -      -
  go          -         -          sent:send  -                -          -          -          -      -
  checked     -         -          ended      -                -          -          -          -      -
  success     -         -          -          ended            -          ended      ended      -      -
  failure     -         -          -          ended            -          ended      ended      -      -
  begun       -         -          -          pending          -          pending    pending    -      -
  lost        -         -          -          unknown:recover  -          -          -          -      -
  unreached   -         -          -          ended            -          ended      ended      -      -
  foundDone   -         -          -          -                ended      ended      ended      -      -
  foundFailed -         -          -          -                ended      ended      ended      -      -
  foundBegun  -         -          -          -                -          pending    -          -      -
  foundNone   -         -          -          -                -          -          -          -      -
  gone        -         -          -          -                stuck      stuck      -          -      -
  earlyLook   -         -          -          -                -:recover  -:recover  -          -      -
  wakeup      -         -          -          -                -:recover  -:recover  -:recover  -      -
  lateLook    ended     ended      ended      unknown:recover  -:recover  -:recover  -          -      -
  lastLook    -         -          -          -                -:cancel   stuck      -          -      -
  resume      -         -          -:go       unknown:recover  -          -          -          -      -
  resolve     -         -          -          -                -          -          ended      -      -
  told        -         -          -          -                -          -          -          told   -
`;
const [stages, ...rows] = TABLE.trim()
  .split('\n')
  .map((line) => line.trim().split(/ +/));

test('the table has every stage and every event', () => {
  expect(Object.values(reach()).map(({ stage }) => stage)).toEqual(stages);
  expect(rows.map(([name]) => name)).toEqual(Object.keys(EVENTS));
});

test.each(rows)('%s, in each stage', (name, ...expected) => {
  const now = name === 'lateLook' || name === 'lastLook' ? 40 * DAY : 1;
  expect(Object.values(reach()).map((action) => play(action, EVENTS[name], now))).toEqual(expected);
});

test('no event changes the action that it is given', () => {
  const actions = reach();
  const before = structuredClone(actions);
  for (const action of Object.values(actions))
    for (const event of Object.values(EVENTS)) advance(action, event, 1);
  expect(actions).toEqual(before);
});

describe('a doubt', () => {
  const inDoubt = (traits) => advance(reach(traits).sent, answer('lost'), 1).action;
  const resent = () => advance(inDoubt({ idempotent: true, recover: false }), go, 2).action;

  test('is stuck at once if nothing could end it', () => {
    expect(inDoubt({ recover: false }).stage).toBe('stuck');
  });

  test.each([failed, 'unreached', { ...failed, untouched: true }])(
    "is not ended by a later attempt's %j",
    (given) => expect(['unknown', 'stuck']).toContain(play(resent(), answer(given, 2))),
  );

  test("is not ended by the first attempt's failure once a second has set out", () => {
    expect(play(resent(), answer(failed, 1))).toBe('-');
    const again = advance(resent(), answer('lost', 2), 3).action;
    expect(play(again, found(failed, 1))).not.toBe('ended');
  });

  test("is ended by either attempt's success", () => {
    expect([1, 2].map((attempt) => play(resent(), answer(done, attempt)))).toEqual([
      'ended',
      'ended',
    ]);
  });

  test('is not sent again after an hour, or once the user has taken it back', () => {
    const action = inDoubt({ idempotent: true, recover: false });
    const unwanted = advance(action, EVENTS.withdraw, 2).action;
    expect([play(action, go, 3_599_000), play(action, go, 3_600_001), play(unwanted, go)]).toEqual([
      'sent:send',
      'stuck',
      'stuck',
    ]);
  });
});

describe('news that another instance has stored first', () => {
  const { ended } = reach();

  test('is not counted as told by a turn that told something else under its number', () =>
    expect(play(ended, { type: 'told', news: ended.news, status: 'unknown' })).toBe('-'));

  test('is not counted as told ahead of time, if a conflict dropped what the turn told', () => {
    const { action } = advance(ended, { type: 'told', news: ended.news + 1 }, 1);
    expect(action.told).toBe(ended.news);
  });

  test('does not make an ending be told twice', () => {
    const overtaken = { ...ended, news: ended.news + 1 };
    expect(play(overtaken, { type: 'told', news: ended.news, status: 'done' })).toBe('told');
  });
});

test('an attempt that never arrived is not made again once the user has taken it back', () => {
  const { action } = advance(reach().sent, { type: 'withdraw', reason: 'deleted' }, 1);
  expect(advance(action, answer('unreached'), 2).action.standing.response.error.code).toBe(
    'withdrawn',
  );
});
