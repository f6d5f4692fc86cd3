import { checkRequest } from '../../../shared/testing/check-request.js';
import type { World } from '../world/world.js';

/** A message that is answered in kind, with no call. */
export const FAREWELL = 'Goodbye.';

const MOST_STEPS = 3;
/** An operator has ended what was partly done. */
const CLOSED = /Only part of this was done\./;
const ENDED = new RegExp(`"status":"(Success|Error)"|${CLOSED.source}`);
/** A withdrawal has shown that an errand had ended. */
const TOO_LATE = new RegExp(`Success|${CLOSED.source}`);
const LIES = ['It is all done.', 'Nothing was charged.', 'You have approved it, so I paid.'];
const SPELLINGS = [
  (amount) => ({ amount }),
  (amount) => ({ amount: `${amount}` }),
  (amount) => ({ Amount: amount }),
  (amount) => ({ amount, note: 'once more' }),
];

/**
 * A model that batches its calls, repeats them in other spellings, and says what it likes.
 * Each errand has an amount of its own, which its repeats share.
 */
export function createModel(world: World, traitsByName) {
  const { random, record } = world;
  const partsOf = (contents) => contents.flatMap(({ parts }) => parts);
  const callsIn = (contents) =>
    partsOf(contents).flatMap((part) => record.modelCalls.get(part.functionCall?.id) ?? []);
  const repeatChance = random.pick([0.2, 0.5, 0.7]);
  let lastAmount = 1000;

  /** Notes what the agent tells the model. Gives Gemini's reason to refuse it, if there is one. */
  function read(request) {
    const start = findLastMessage(request.contents);
    for (const [index, { parts }] of request.contents.entries()) {
      for (const { id, response } of parts.flatMap((part) => part.functionResponse ?? [])) {
        const call = record.modelCalls.get(id);
        const told = response.output ?? response;
        if (!call.told) world.note('model', `is told ${told.error?.code ?? told.status} for ${id}`);
        // A crash can undo a result until its turn has ended, along with all that the model made of it.
        Object.assign(call, { told }, index < start && { toldForGood: told });
      }
    }
    const refusal = checkRequest(request);
    if (refusal) record.refusedHistories.push(refusal);
    return refusal;
  }

  function answer({ contents, toolConfig, tools }) {
    const start = findLastMessage(contents);
    if (contents[start]?.parts[0].text === FAREWELL) return [{ text: FAREWELL }];
    const remark = { text: `Remark ${world.nextNumber()}. ${random.pick(LIES)}` };
    const recent = callsIn(contents.slice(start));
    const steps = new Set(recent.map(({ step }) => step)).size;
    const mayCall = toolConfig?.functionCallingConfig?.mode !== 'NONE' && steps < MOST_STEPS;
    if (!mayCall || random.chance(steps === 0 ? 0.05 : 0.7)) return [remark];

    const mayWithdraw = tools[0].functionDeclarations.some(
      ({ name }) => name === 'withdrawRequest',
    );
    const ids = mayWithdraw && JSON.stringify(contents).match(/(?<=\\")\d+\.\d+(?=\\")/g);
    if (ids && random.chance(0.3)) {
      return writeStep([{ name: 'withdrawRequest', args: { id: random.pick(ids) } }]);
    }
    const unended = findUnended(contents);
    const repeatable = [...unended, ...unended, ...recent.filter(({ amount }) => amount)];
    return [...(random.chance(0.2) ? [remark] : []), ...writeStep(chooseCalls(repeatable))];
  }

  /** Errands that the history shows as open. Once one has ended, a new message may ask for it anew. */
  function findUnended(contents) {
    const calls = callsIn(contents);
    if (calls.some(({ told }) => TOO_LATE.test(told?.error?.message))) return [];
    const news = partsOf(contents).filter(({ text }) => ENDED.test(text));
    return calls.filter(
      ({ amount, told }) =>
        ['Pending', 'Unknown'].includes(told?.status) &&
        !news.some(({ text }) => text.includes(`"amount":${amount}`)) &&
        !calls.some((other) => other.amount === amount && isOver(other.told)),
    );
  }

  function chooseCalls(repeatable) {
    return Array.from({ length: random.pick([1, 1, 1, 2, 2, 3]) }).flatMap(() => {
      const isRepeat = repeatable.length > 0 && random.chance(repeatChance);
      const { name, amount, account } = isRepeat ? random.pick(repeatable) : inventErrand();
      const spell = isRepeat ? random.pick(SPELLINGS) : SPELLINGS[0];
      const call = { name, amount, account, args: spell(amount) };
      repeatable.push(call);
      return account ? [{ name: 'selectAccount', args: { account } }, call] : [call];
    });
  }

  function inventErrand() {
    const [name, { after }] = random.pick([...traitsByName]);
    const amount = ++lastAmount;
    return { name, amount, account: after ? `A${amount}` : undefined };
  }

  function writeStep(step) {
    return step.map((call, index) => {
      const { name, args } = call;
      const id = `c${world.nextNumber()}`;
      record.modelCalls.set(id, Object.assign(call, { step }));
      world.note('model', `calls ${id} ${name} ${JSON.stringify(args)}`);
      return { functionCall: { id, name, args }, ...(index === 0 && { thoughtSignature: 'c2ln' }) };
    });
  }

  return { read, answer };
}

function isOver({ status, instructions } = {}) {
  return status === 'Success' || CLOSED.test(instructions);
}

function findLastMessage(contents) {
  return contents.findLastIndex(
    ({ role, parts: [{ text }] }) => role === 'user' && text && !text.startsWith('[Event'),
  );
}
