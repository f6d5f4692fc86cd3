import { expect, test } from 'vitest';
import * as z from 'zod';
import { call, lastResponses, say, spyTool, startAgent, together } from '../support/agent.js';
import { readLines } from './read-lines.js';

type Step = string | { text?: string; call?: string; args?: object; calls?: [string, object][] };

interface Case {
  id: string;
  kind: string;
  area: string;
  input: { user: string; model: Step[]; userDeclinesThenModel?: Step[] };
  expected: string;
}

const cases = readLines<Case>('failing-inputs.jsonl').filter(({ area }) =>
  ['turn', 'approval'].includes(area),
);

function toAnswer(step: Step) {
  if (typeof step === 'string') return say(step);
  const calls = step.calls ?? [[step.call, step.args]];
  return together(...(step.text ? [say(step.text)] : []), ...calls.map((each) => call(...each)));
}

/** Sends the case's message, to a model that then follows the case's script. */
async function play({ user, model: steps, userDeclinesThenModel = [] }: Case['input'], stream) {
  const order = z.object({ orderId: z.string() });
  const tools = [
    spyTool('bookTable', { parameters: z.object({ guests: z.int() }) }),
    spyTool('sendReceipt', { parameters: order }),
    spyTool('cancelOrder', { parameters: order, confirm: ({ orderId }) => `Cancel ${orderId}?` }),
  ];
  const script = [...steps, ...userDeclinesThenModel].map(toAnswer);
  const { open, model } = await startAgent({ script, tools });
  const session = await open();
  const events = stream ? await session.stream(user) : [await session.send(user)];
  const turn = events.at(-1);
  return {
    steps,
    model,
    session,
    turn,
    /** The text that reached the person, by each way that it can. */
    shown: [
      turn.reply,
      (await session.read()).messages.at(-1).text,
      ...(stream ? [events.flatMap(({ text = [] }) => text).join('')] : []),
    ],
    ran: () => tools.flatMap(({ manifest, runs }) => runs.map(({ args }) => [manifest.name, args])),
    decline: async () => (await session.answer(turn.confirmation, false)).body,
  };
}

type Played = Awaited<ReturnType<typeof play>>;

/** Each kind's `expected`, as assertions. */
const checks: Record<string, (played: Played) => void | Promise<void>> = {
  'call-printed-as-text'({ steps: [, real, closing], shown, ran, model }) {
    for (const text of shown) {
      expect(text).not.toMatch(/default_api|print\(/);
      expect(text).toContain(closing);
    }
    expect(model.requests).toHaveLength(3);
    expect(ran()).toEqual([[real.call, real.args]]);
  },

  'text-beside-call-lost'({ steps: [beside, closing], shown }) {
    for (const text of shown) expect(text).toBe(`${beside.text}\n\n${closing}`);
  },

  'unmarked-thought-shown'({ steps: [written], shown }) {
    for (const text of shown) expect(text).toBe(written.split('\n\n').at(-1));
  },

  async 'sibling-effect-before-approval'({ turn, ran, decline }) {
    expect(turn.confirmation).toBeDefined();
    expect(ran()).toEqual([]);
    const { calls } = await decline();
    expect(calls.map(({ result }) => result.error?.code)).toEqual(['declined', 'not_run']);
    expect(ran()).toEqual([]);
  },

  'respelled-repeat-runs-twice'({ steps: [first], ran, turn }) {
    expect(turn.calls).toHaveLength(2);
    expect(ran()).toEqual([[first.call, first.args]]);
  },

  async 'asked-again-after-decline'({ steps: [asked], model, session, ran, decline }) {
    expect((await decline()).confirmation).toBeUndefined();
    expect(model.script).toEqual([]);
    expect(lastResponses(model.last())).toHaveLength(1);
    expect(JSON.stringify(lastResponses(model.last()))).toContain('"code":"declined"');
    model.script.push(toAnswer(asked));
    expect((await session.send('Do it after all')).confirmation).toBeDefined();
    expect(ran()).toEqual([]);
  },

  'tool-name-not-repaired'({ steps: [misnamed], ran, turn }) {
    expect(ran()).toEqual([['bookTable', misnamed.args]]);
    expect(turn.calls.map(({ result }) => result.status)).toEqual(['Success']);
  },
};

test('every kind of input has its assertions', () => {
  expect(new Set(cases.map(({ kind }) => kind))).toEqual(new Set(Object.keys(checks)));
});

test.each(cases.flatMap((each) => [false, true].map((stream) => ({ ...each, stream }))))(
  '$id (streamed: $stream): $expected',
  async ({ kind, input, stream }) => checks[kind](await play(input, stream)),
);
