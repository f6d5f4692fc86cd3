import { ignoreRefusal } from '../world/network.js';
import { STAFF_MS } from '../world/settings.js';
import type { World } from '../world/world.js';

/** The app's `onInboxItem`. Staff answer late, twice and together, or leave an item as it is. */
export async function workOn(world: World, network, provider, item) {
  const { clock, random, record } = world;
  const action = record.actionOf(item.stuck?.idempotencyKey ?? item.display.key);
  if (action.items.some(({ id }) => id === item.id)) return;
  const answers = [];
  const raisedAt = clock.now - (clock.epochMs - Date.parse(item.createdAt));
  action.items.push({ ...item, raisedAt, answers });
  world.note('inbox', `${item.kind} ${item.stuck?.reason ?? ''} ${action}: ${item.summary}`);

  /** With steps, the question is about the one step or undo that the item shows as open. */
  function findOut({ steps }) {
    if (!steps) return { happened: action.standing.length > 0 };
    const { key, undoKey } = steps.find(({ status }) => /pending|in_doubt/.test(status));
    const effect = provider.findEffect(undoKey ?? key);
    const happened = effect !== undefined && !effect.fails && !effect.reversedAt;
    return { happened, result: happened ? { id: effect.reference } : undefined };
  }

  async function answer(by: string) {
    const isStuck = item.kind === 'stuck';
    // An operator tells the truth, and so says nothing while it is not yet to be had.
    if (isStuck && !provider.isSettled(action)) return;
    const word = item.stuck?.isInDoubt ? 'resolve' : 'close';
    const how = isStuck ? word : random.weighted({ approve: 5, refuse: 1 });
    const given = {
      by,
      how,
      sentAt: clock.now,
      isLate: clock.epochMs - record.skewMs >= Date.parse(item.expiresAt),
    };
    const options = how === 'resolve' ? findOut(item.stuck) : {};
    answers.push(given);
    world.note(by, `${how} ${action} ${JSON.stringify(options)}`);
    const handle = network.connect(by).inboxItem(item.id);
    await handle[how](options).then(() => (given.wasTaken = true), ignoreRefusal);
  }

  for (let chance = item.kind === 'stuck' ? 0.7 : 0.9; random.chance(chance); chance = 0.25) {
    await world.pause(1, random.pick([100, 2000, 5000, STAFF_MS * 1.3]));
    const crowd = random.pick([['sam'], ['sam'], ['sam', 'kim'], [item.userId, 'sam', 'kim']]);
    await Promise.all(crowd.map(answer));
  }
}
