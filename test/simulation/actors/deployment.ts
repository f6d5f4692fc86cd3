import { DAY_MS } from '../world/settings.js';
import type { World } from '../world/world.js';
import { STEP_TRAITS } from './steps.js';
import { makeTool, selectAccount, TRAITS } from './tools.js';

// The architecture page's refund needs four traits, which chance alone would seldom bring together.
const REFUND = { steps: false, confirm: true, approvers: true, recover: true, pending: true };
const MOST_STEPS = 5;

const listTraits = (traits) => Object.keys(traits).filter((trait) => traits[trait] === true);

/** The tools that are deployed, with traits and steps that the seed draws and a redeploy changes. */
export function createDeployment(world: World) {
  const { random, record } = world;
  const traitsByName = new Map();
  const stepsByName = new Map();
  const running = new Map();
  record.budgetMs = random.pick([30_000, 30 * DAY_MS]);

  function draw(table, given) {
    const traits = { ...given };
    for (const [trait, { chance, needs, unless }] of Object.entries(table)) {
      const mayHave = (!needs || traits[needs]) && !traits[unless];
      traits[trait] = mayHave && (given[trait] ?? random.chance(chance));
    }
    return traits;
  }

  function flipOne(table, traits) {
    const all = Object.keys(table).filter((one) => !table[one].isFixed);
    // To lose a trait is the harder case.
    const trait = random.pick([...all, ...all.filter((one) => traits[one])]);
    return draw(table, { ...traits, [trait]: !traits[trait] });
  }

  const drawStep = () => draw(STEP_TRAITS, { name: `s${world.nextNumber()}` });
  const drawSteps = () => Array.from({ length: random.between(1, MOST_STEPS) }, drawStep);

  /** Adds, drops, replaces, moves or alters one. That is the one that was last sent, if any was. */
  function changeSteps(steps) {
    const other = random.between(0, steps.length - 1);
    const sent = steps.findIndex(({ name }) => name === record.lastOrder?.order.step);
    const place = sent < 0 ? random.between(0, steps.length - 1) : sent;
    const alter = () => steps.with(place, flipOne(STEP_TRAITS, steps[place]));
    return random.pick([
      () => steps.toSpliced(random.between(0, steps.length), 0, drawStep()).slice(0, MOST_STEPS),
      () => steps.toSpliced(place, 1),
      () => steps.with(place, drawStep()),
      () => steps.with(place, steps[other]).with(other, steps[place]),
      ...[alter, alter, alter],
    ])();
  }

  function deploy(name: string, traits, chooseSteps = () => stepsByName.get(name) ?? drawSteps()) {
    traitsByName.set(name, traits);
    running.delete(name);
    world.note('deploy', `${name}: ${listTraits(traits)}`);
    if (!traits.steps) return;
    let steps = [];
    while (steps.every(({ readOnly }) => readOnly)) steps = chooseSteps();
    stepsByName.set(name, steps);
    for (const step of steps) world.note('deploy', `  ${step.name}: ${listTraits(step)}`);
  }

  function findTool(name: string) {
    const traits = traitsByName.get(name);
    if (name === selectAccount.manifest.name) return selectAccount;
    if (!traits) return undefined;
    if (!running.has(name) || (traits.helper && world.strikes('tool restarts', name)))
      running.set(name, makeTool(name, traits, record.budgetMs));
    return running.get(name);
  }

  async function redeploy(replaceInstances: () => void) {
    await world.pause(1, random.pick([3000, 10_000]));
    if (random.chance(0.5)) await world.pauseUntilSend(10_000);
    const names = [...traitsByName.keys()];
    const name = random.pick([...names, ...names.filter((one) => one === record.lastOrder?.tool)]);
    const [traits, steps] = [traitsByName.get(name), stepsByName.get(name)];
    if (traitsByName.size > 1 && world.strikes('tool removed', name)) traitsByName.delete(name);
    else if (steps && world.strikes('steps change', name))
      deploy(name, traits, () => changeSteps(steps));
    else if (world.strikes('rules change', name)) deploy(name, flipOne(TRAITS, traits));
    else return;
    record.redeployed.add(name);
    if (random.chance(0.5)) await world.pause(1, 5000).then(replaceInstances);
  }

  deploy('refund', draw(TRAITS, random.chance(0.4) ? REFUND : {}));
  for (const name of ['book', 'ship'].slice(random.between(0, 1))) deploy(name, draw(TRAITS, {}));

  return {
    /** As the model knows them, even once they are gone. */
    firstTraits: new Map(traitsByName),
    /** By amount, where it is not 1. */
    fees: new Map<number, number>(),
    stepsByName,
    traitsByName,
    findTool,
    listTools: () => [selectAccount, ...[...traitsByName.keys()].map(findTool)],
    redeploy,
  };
}
