import { DAY_MS } from '../world/settings.js';
import type { World } from '../world/world.js';
import { makeTool, selectAccount, TRAITS } from './tools.js';

// The architecture page's refund needs four traits, which chance alone would seldom bring together.
const REFUND = { confirm: true, approvers: true, recover: true, pending: true };
// An agent gives a tool no prerequisite that it was not built with.
const CHANGEABLE = Object.keys(TRAITS).filter((trait) => trait !== 'after');

/** The tools that are deployed, with traits that the seed draws and a redeploy changes. */
export function createDeployment(world: World) {
  const { random, record } = world;
  const traitsByName = new Map();
  record.budgetMs = random.pick([30_000, 30 * DAY_MS]);

  function deploy(name: string, given) {
    const traits = {};
    for (const [trait, { chance, needs }] of Object.entries(TRAITS)) {
      traits[trait] = (!needs || traits[needs]) && (given[trait] ?? random.chance(chance));
    }
    traitsByName.set(name, traits);
    world.note('deploy', `${name}: ${Object.keys(traits).filter((trait) => traits[trait])}`);
  }

  function findTool(name: string) {
    const traits = traitsByName.get(name);
    if (name === selectAccount.manifest.name) return selectAccount;
    return traits && makeTool(name, traits, record.budgetMs);
  }

  async function redeploy(replaceInstances: () => void) {
    await world.pause(1, random.pick([3000, 10_000]));
    if (random.chance(0.5)) await world.pauseUntilSend(10_000);
    const name = random.pick([...traitsByName.keys()]);
    if (traitsByName.size > 1 && world.strikes('tool removed', name)) traitsByName.delete(name);
    else if (world.strikes('rules change', name)) {
      const [traits, trait] = [traitsByName.get(name), random.pick(CHANGEABLE)];
      deploy(name, { ...traits, [trait]: !traits[trait] });
    } else return;
    record.redeployed.add(name);
    if (random.chance(0.5)) await world.pause(1, 5000).then(replaceInstances);
  }

  deploy('refund', random.chance(0.5) ? REFUND : {});
  for (const name of ['book', 'ship'].slice(random.between(0, 1))) deploy(name, {});

  return {
    /** As the model knows them, even once they are gone. */
    firstTraits: new Map(traitsByName),
    /** By amount, where it is not 1. */
    fees: new Map<number, number>(),
    findTool,
    listTools: () => [selectAccount, ...[...traitsByName.keys()].map(findTool)],
    redeploy,
  };
}
