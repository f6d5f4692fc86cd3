import { expect, test } from 'vitest';
import { fold } from '../../shared/agent/conversation/fold.js';
import { nextMove } from '../../shared/agent/turns/next-move.js';
import { NO_USAGE } from '../../shared/agent/conversation/usage.js';
import { spyTool } from '../support/agent.js';

const manifests = new Map(
  [
    spyTool('look', { readOnly: true }),
    spyTool('choose', { readOnly: true, remember: { note: 'session' } }),
    spyTool('detail', { readOnly: true, after: ['look'] }),
    spyTool('reveal', { readOnly: true, confirm: () => 'Reveal?' }),
    spyTool('mail'),
    spyTool('ship', { recover: () => undefined }),
    spyTool('pay', { confirm: () => 'Pay?' }),
  ].map(({ manifest }) => [manifest.name, manifest]),
);

// In every log below the step is the second entry.
const user = { kind: 'user', text: 'Go' };
const step = (...names) => ({
  kind: 'step',
  parts: names.map((name) => ({ functionCall: { name } })),
});
const frozen = { state: {}, prerequisites: {} };
const start = { kind: 'start', step: 1, index: 0, frozen };
const result = (envelope) => ({ kind: 'result', step: 1, index: 0, result: envelope });
const done = result({ status: 'Success' });
const asks = { ...result({ status: 'NeedsConfirmation', summary: 'Pay?' }), frozen };
const reply = { kind: 'reply', text: 'OK.', usage: NO_USAGE };
const asked = [
  user,
  step('pay', 'mail'),
  asks,
  { ...reply, confirmation: { id: 'a', summary: 'Pay?' } },
];
const answer = (verdict) => ({ kind: 'answer', step: 1, index: 0, text: '', verdict });

const resumed = { resumedAt: Infinity };
const closing = { ...resumed, closing: true };

function describeMove(entries, changes) {
  const logged = entries.map((entry, sequence) => ({
    ...entry,
    sequence,
    createdAt: new Date(0),
    size: 1,
  }));
  const usual = { manifests, resumedAt: 0, closing: false, now: 0, deadline: 1, stepsPerTurn: 2 };
  const move = nextMove({ conversation: fold(logged), ...usual, ...changes });
  if (!move) return 'end';
  const { kind, call, calls = call ? [call] : [], reason, repeated, textOnly } = move;
  const words = [
    kind,
    ...calls.map(({ name }) => name),
    reason,
    repeated && 'again',
    textOnly && 'for text',
  ];
  return words.filter(Boolean).join(' ');
}

test.each([
  ['askModel', [user]],
  ['end', [user, reply]],
  ['askModel', [user, step('mail'), done]],
  ['askModel for text', [user, step('mail'), done], { stepsPerTurn: 1 }],
  ['read look look choose', [user, step('look', 'look', 'choose', 'mail', 'look')]],
  ['read choose', [user, step('choose', 'choose')]],
  ['read look', [user, step('detail', 'look')]],
  ['read look', [user, step('look', 'reveal')]],
  ['plan reveal', [user, step('reveal')]],
  ['plan mail', [user, step('mail', 'look')]],
  ['run mail', [user, step('mail'), start]],
  ['refuse gone unknown_tool', [user, step('gone')]],
  ['refuse mail out_of_time', [user, step('mail')], { now: 1 }],
  ['askPerson pay', asked.slice(0, 3)],
  ['end', asked],
  ['run pay', [...asked, answer('approved')]],
  ['plan mail', [...asked, answer('approved'), done]],
  ['refuse pay declined', [...asked, answer('declined')]],
  ['refuse pay expired', [...asked, answer('expired')]],
  ['refuse pay superseded', [...asked, user]],
  ['refuse pay early', [...asked, { ...user, voidYes: 'early' }]],
  ['refuse mail overtaken', [...asked, user, done]],
  ['run pay again', [...asked, answer('approved')], resumed],
  ['plan mail', [user, step('mail')], resumed],
  ['recover mail', [user, step('mail'), start], { ...resumed, now: 3_600_001 }],
  ['refuse gone out_of_reach', [user, step('gone'), start], resumed],
  ['run mail again', [user, { ...step('pay', 'mail'), startsUnlogged: true }, asks], resumed],
  ['recover pay', [...asked, answer('approved')], closing],
  ['recover ship', [user, step('ship'), start], closing],
  ['run mail again', [user, step('mail'), start], closing],
  ['refuse mail interrupted', [user, step('mail')], closing],
  ['refuse pay interrupted', asked.slice(0, 3), closing],
  ['close', [user, step('mail'), done], closing],
])('%s (%#)', (expected, entries, changes = {}) => {
  expect(describeMove(entries, changes)).toBe(expected);
});
