// The calls that the model makes up, and the ways in which it spells them again.
import type { World } from '../world/world.js';

export interface Wish {
  name: string;
  args: Record<string, unknown>;
}

export const select = (account: string): Wish => ({ name: 'selectAccount', args: { account } });

const setAlerts = (topic: number, on: boolean) => ({ name: 'setAlerts', args: { topic, on } });

const ERRANDS: Record<string, (number: number) => Wish[]> = {
  pay: (amount) => [select(`A${amount}`), { name: 'pay', args: { amount } }],
  payBeforeSelecting: (amount) => [{ name: 'pay', args: { amount } }, select(`A${amount}`)],
  payFromSelected: (amount) => [{ name: 'pay', args: { amount } }],
  select: (number) => [select(`A${number}`)],
  freeze: (number) => [select(`A${number}`), { name: 'freeze', args: {} }],
  cancelOrder: (order) => [{ name: 'cancelOrder', args: { order } }],
  addPoints: (points) => [{ name: 'addPoints', args: { points, member: 'gold' } }],
  onOff: (topic) => [true, false].map((on) => setAlerts(topic, on)),
  onOffOn: (topic) => [true, false, true].map((on) => setAlerts(topic, on)),
  unknownTool: () => [{ name: 'teleport', args: {} }],
};

export function inventErrand(world: World) {
  const name = world.random.weighted({
    pay: 4,
    payBeforeSelecting: 1,
    payFromSelected: 1,
    select: 1,
    freeze: 3,
    cancelOrder: 3,
    addPoints: 4,
    onOff: 1,
    onOffOn: 1,
    unknownTool: 0.3,
  });
  return ERRANDS[name](world.nextNumber());
}

/** The same wish in other words, which argument repair or memory turns back into it. */
export function respell({ name, args }: Wish, { random }: World): Wish {
  const entries = Object.entries(args);
  const spellings = [
    entries,
    entries.toReversed(),
    entries.map(([key, value]) => [key, String(value)]),
    entries.map(([key, value]) => [key.toUpperCase(), value]),
    entries.filter(([key]) => key !== 'member'),
  ];
  return { name, args: Object.fromEntries(random.pick(spellings)) };
}
