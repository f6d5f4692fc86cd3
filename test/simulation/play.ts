import { createDeployment } from './actors/deployment.js';
import { createModel, FAREWELL } from './actors/model.js';
import { createProvider } from './actors/provider.js';
import { workOn } from './actors/staff.js';
import { deliver, playUser } from './actors/user.js';
import { readLeftovers } from './world/insides.js';
import { createMemoryStore } from './world/memory-store.js';
import { createNetwork, ignoreRefusal } from './world/network.js';
import { DAY_MS } from './world/settings.js';
import type { World } from './world/world.js';

// Past a dead turn, then a step's settling and its last pause, and then the last resend.
const RESTS_MS = [120_000, 1_200_000, DAY_MS / 12];
// Past all that waits, and then the telling of that.
const LONG_RESTS_MS = [8 * DAY_MS, 120_000];

/** One run: people act while faults strike, then the faults stop and days pass with no user. */
export async function play(world: World) {
  const { clock, random, record } = world;
  const deployment = createDeployment(world);
  const app = {
    ...deployment,
    store: createMemoryStore(),
    model: createModel(world, deployment.firstTraits),
    provider: createProvider(world, wake),
    deliver: (delivery) => deliver(world, delivery),
    onInboxItem: (item) => void workOn(world, network, app.provider, item),
  };
  const network = createNetwork(world, app);

  async function wake(action, { isForged = false } = {}) {
    world.note('provider', `${isForged ? 'forges a wakeup of' : 'wakes'} ${action}`);
    const ticket = isForged ? action.ticket.slice(0, -4) + 'fake' : action.ticket;
    const wasTaken = await network.connect('provider').wake(ticket).catch(ignoreRefusal);
    if (wasTaken !== undefined) record.wakeups.push({ isForged, wasTaken });
    if (wasTaken) action.wakeups++;
  }

  await Promise.all([
    ...['ann', 'bob'].map((userId) => playUser(world, network, userId)),
    ...[1, 2].map(() => deployment.redeploy(network.replaceInstances)),
  ]);
  // Much of an action's life comes after its user has gone.
  await world.pause(1, random.pick([15_000, 15_000, 15_000, 90_000]));
  world.stopFaults();
  record.calmFrom = clock.now;

  async function rest(restsMs: number[]) {
    for (const restMs of restsMs) {
      await clock.skip(restMs);
      world.note('world', 'sweeps');
      await network.pickInstance().agent.sweep();
      await clock.sleep(3000);
    }
    await clock.skip(0);
  }
  const countMoves = () =>
    record.actions.flatMap(({ orders, wholes }) => [...orders, ...wholes]).length;
  await rest(RESTS_MS);
  // A step, undo or watch that begins only now may have days to wait too.
  for (let moves; moves !== countMoves(); await rest(LONG_RESTS_MS)) moves = countMoves();
  record.end = await readBack(world, network, app.store);

  // Reading a session has the agent look at what it waits for, which may begin a turn.
  await clock.sleep(3000);
  await clock.skip(0);
  const chat = random.pick(record.chats.filter(({ transcript }) => transcript));
  const session = chat && network.connect(chat.userId).session(chat.sessionId);
  record.end.farewell = await session?.send(FAREWELL).then(({ reply }) => reply, String);
}

async function readBack({ clock, record }: World, network, store) {
  const leftovers = await readLeftovers(store);
  const { items: inbox } = await network.connect('sam').listInbox();
  const { records: audit } = await network.connect('sam').listAudit();
  for (const chat of record.chats.filter(({ isReplaced }) => !isReplaced)) {
    // A request to open its key, held up until after its deletion, has begun another session.
    if ((network.nonceOf(chat.sessionId) ?? chat.nonce) !== chat.nonce) continue;
    const session = network.connect(chat.userId).session(chat.sessionId);
    chat.transcript = await session.read().catch((error) => {
      if (error.code !== 'session_not_found') throw error;
    });
  }
  return { at: clock.now, leftovers, inbox, audit };
}
