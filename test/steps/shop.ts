import * as z from 'zod';
import { defineTool, success } from '../../shared/index.js';
import { call } from '../support/agent.js';
import { startStaffed } from '../support/staff.js';

/** A provider that knows nothing of idempotency. Each of `faults[name]` replaces one call of that name. */
export function openShop() {
  const shop = { made: [], faults: {}, keys: {} };
  const apply = (name, key) =>
    shop.made.push({ name, key, id: `${name}-${shop.made.length}` }) && shop.made.at(-1);
  const effect = (name) => ({
    run(...given) {
      const key = (shop.keys[name] = given.at(-1));
      const fault = shop.faults[name]?.shift();
      return fault ? fault(() => apply(name, key)) : apply(name, key);
    },
    find(key) {
      const fault = shop.faults[`find ${name}`]?.shift();
      return fault ? fault() : shop.made.find((one) => one.key === key);
    },
  });
  return Object.assign(shop, {
    names: () => shop.made.map(({ name }) => name),
    step: (name, options = {}) => ({ ...effect(name), undo: effect(`un${name}`), ...options }),
  });
}

export const throwing = () => {
  throw new Error('The connection closed.');
};
export const losing = (apply) => (apply(), throwing());

/** Takes the steps a, b and c. `options` replaces some of a step's own. */
export function threeSteps(shop, options = {}, definition = {}) {
  return defineTool({
    name: 'move',
    description: 'Moves it.',
    parameters: z.object({}),
    confirm: () => 'Move it?',
    async run(_args, { step }) {
      const a = await step('a', shop.step('a', options.a));
      await step('b', shop.step('b', options.b));
      await step('c', shop.step('c', options.c));
      return success({ a: a?.id }, { receipt: 'It has moved.' });
    },
    ...definition,
  });
}

/** The user asks for it and approves. */
export async function approve(tool, options = {}, args = {}) {
  const script = [call(tool.manifest.name, args)];
  const chat = await startStaffed({ tool, script, audit: { roles: ['staff'] }, ...options });
  const asked = await chat.session.send('Do it');
  const turn = asked.confirmation ? await chat.session.approve(asked) : asked;
  const act = async (route, body) => {
    const [item] = await chat.sam.inbox();
    const answer = await chat.sam.request('POST', `/inbox/${item.id}/${route}`, body);
    await chat.pass(5000);
    return answer;
  };
  return {
    ...chat,
    turn,
    act,
    status: async () => (await chat.lastReceipt()).status,
    stuck: async () => (await chat.sam.inbox()).find(({ kind }) => kind === 'stuck')?.stuck,
  };
}

export const statusesOf = ({ steps }) => steps.map(({ status }) => status).join(' ');
