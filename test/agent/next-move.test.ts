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

const closing = { closing: 'overtaken' };

function describeMove(entries, changes) {
  const logged = entries.map((entry, sequence) => ({
    ...entry,
    sequence,
    createdAt: new Date(0),
    size: 1,
  }));
  const usual = { manifests, stepsPerTurn: 2 };
  const move = nextMove({ conversation: fold(logged), ...usual, ...changes });
  if (!move) return 'end';
  const { kind, call, calls = call ? [call] : [], reason, standing, textOnly } = move;
  const words = [
    kind,
    ...calls.map(({ name }) => name),
    reason,
    standing?.response.error.code,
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
  ['act mail', [user, step('mail'), start]],
  ['refuse gone unknown_tool', [user, step('gone')]],
  ['withdraw withdrawRequest', [user, step('withdrawRequest')]],
  ['refuse mail not_run', [user, step('mail')], { isOutOfTime: true }],
  ['askPerson pay', asked.slice(0, 3)],
  ['end', asked],
  ['act pay', [...asked, answer('approved')]],
  ['plan mail', [...asked, answer('approved'), done]],
  ['act pay declined', [...asked, answer('declined')]],
  ['act pay expired', [...asked, answer('expired')]],
  ['act pay expired', [...asked, { kind: 'lapse' }]],
  ['act pay superseded', [...asked, user]],
  ['act pay early', [...asked, { ...user, voidYes: 'early' }]],
  ['refuse mail not_run', [...asked, user, done]],
  ['plan mail', [user, { ...step('mail'), startsUnlogged: true }], closing],
  ['act pay overtaken', [...asked, answer('approved')], closing],
  ['refuse mail not_run', [user, step('mail')], closing],
  ['act pay overtaken', asked.slice(0, 3), closing],
  ['close', [user, step('mail'), done], closing],
])('%s (%#)', (expected, entries, changes = {}) => {
  expect(describeMove(entries, changes)).toBe(expected);
});
