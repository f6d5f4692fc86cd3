import { describeMessage, ignoreRefusal } from '../world/network.js';
import { CONFIRMATION_MS } from '../world/settings.js';
import type { World } from '../world/world.js';

const YESES = ['yes', 'Yes, please', 'yes, go ahead'];
const OTHER_ANSWERS = ['no', 'yes, but only half'];
const PAUSES_MS = { 100: 10, 1000: 10, 10_000: 3, [CONFIRMATION_MS * 2]: 1 };
// Longer than a delivery can be on its way, so that none is taken for the next session's.
const REOPEN_AFTER_MS = 6000;

/** The app's `deliver`. */
export function deliver(world: World, delivery) {
  const chat = world.record.chatOf(delivery.sessionId);
  world.note(chat.name, `is delivered ${describeMessage(delivery.text, delivery.receipts)}`);
  world.record.noteSent(chat, delivery);
  chat.deliveries.push(delivery);
  see(chat, delivery);
}

function see(chat, { confirmation, receipts = [] }) {
  chat.asked = confirmation ?? chat.asked;
  chat.lastAsked = confirmation ?? chat.lastAsked;
  chat.open =
    receipts.findLast(({ status }) => status === 'pending' || status === 'unknown') ?? chat.open;
}

/** One user, through the real client. They do not always wait for an answer, or come back for it. */
export async function playUser(world: World, network, userId: string) {
  const { random, clock, record } = world;
  const patience = random.pick([0.3, 0.8, 1]);
  const underWay = [];
  const chats = new Set();

  async function open(key = `${userId}${world.nextNumber()}`) {
    const session = await network.connect(userId).createSession({ key }).catch(ignoreRefusal);
    if (!session) return;
    const identity = {
      name: key,
      userId,
      sessionId: session.id,
      nonce: network.nonceOf(session.id),
    };
    const chat = { ...identity, acts: [], requests: [], deliveries: [] };
    record.chats.push(chat);
    chats.add(chat);
  }

  /** `how` names a method of the client's session, and `what` is a text or a confirmation's id. */
  async function act(chat, how: string, what: string, key = `k${world.nextNumber()}`) {
    const done = { how, what, key, isYes: YESES.includes(what), writtenAt: clock.now };
    chat.acts.push(done);
    world.note(chat.name, `${how} ${what} (${key})`);
    if (how !== 'sendEvent') chat.asked = undefined;
    const onEvent = how === 'send' && random.chance(0.03) ? () => {} : undefined;
    const options = { idempotencyKey: key, respond: random.chance(0.5), onEvent };
    const turn = await sessionOf(chat)[how](what, options);
    done.acceptedAt = clock.now;
    see(chat, turn ?? {});
  }

  async function erase(erased, request: Promise<void>) {
    world.note(userId, `deletes ${erased.map(({ name }) => name)}`);
    await request;
    for (const chat of erased) chat.deletedAt ??= clock.now;
  }

  const sessionOf = (chat) => network.connect(userId, chat).session(chat.sessionId);
  const input = () => `Input ${world.nextNumber()}`;
  const typeIn = (chat, texts) => act(chat, random.pick(['send', 'queue']), random.pick(texts));
  const moves = {
    ask: (chat) => act(chat, 'send', input()),
    queue: (chat) => act(chat, 'queue', input()),
    event: (chat) => act(chat, 'sendEvent', input()),
    approve: (chat) => act(chat, 'approve', chat.lastAsked.id),
    decline: (chat) => act(chat, 'decline', chat.lastAsked.id),
    typeYes: (chat) => typeIn(chat, YESES),
    typeOther: (chat) => typeIn(chat, OTHER_ANSWERS),
    retry(chat) {
      const { how, what, key } = random.chance(0.7) ? chat.acts.at(-1) : random.pick(chat.acts);
      return act(chat, how, what, key);
    },
    reload: async (chat) => see(chat, await sessionOf(chat).read()),
    async withdraw(chat) {
      const action = record.actionOfReceipt(chat, chat.open);
      world.note(chat.name, `withdraws ${action}`);
      await sessionOf(chat).withdraw(chat.open.id);
      action.withdrawnAt ??= clock.now;
    },
    deleteSession: (chat) => erase([chat], sessionOf(chat).delete()),
    deleteUser: () => erase([...chats], network.connect(userId).deleteUser()),
    openAnother: () => open(),
  };

  function chooseMove({ asked, lastAsked, open, acts }) {
    const [hasActed, answers] = [Math.sign(acts.length), asked ? 1 : lastAsked ? 0.03 : 0];
    return random.weighted({
      ask: asked ? 1 : 5,
      queue: asked ? 0.5 : 1.5,
      event: 0.7,
      approve: 12 * answers,
      decline: 1.5 * answers,
      typeYes: asked ? 4 : 0.7 * hasActed,
      typeOther: answers,
      retry: hasActed,
      reload: 0.4 * hasActed,
      withdraw: open ? 3.5 : 0,
      deleteSession: open ? 2.5 : 0.3 * hasActed,
      deleteUser: 0.15 * hasActed,
      openAnother: chats.size < 3 ? 0.3 : 0,
    });
  }

  async function replace(chat) {
    chats.delete(chat);
    if (!chat.deletedAt || random.chance(0.5)) return open();
    await Promise.all(underWay);
    await clock.sleep(REOPEN_AFTER_MS);
    chat.isReplaced = true;
    await open(chat.name);
  }

  for (let left = random.between(1, 2); left > 0; left--) await open();
  // Some orders need a long conversation, and most runs should be short.
  for (let left = random.between(2, random.pick([4, 5, 6, 12])); left > 0; left--) {
    for (const chat of [...chats]) if (chat.deletedAt || chat.isGone) await replace(chat);
    while (chats.size === 0) await open();
    const chat = [...chats].find(({ asked }) => asked) ?? random.pick([...chats]);
    const move = moves[chooseMove(chat)](chat).catch((error) => {
      ignoreRefusal(error);
      chat.isGone ||= error.code === 'session_not_found';
    });
    underWay.push(move);
    if (random.chance(patience)) await move;
    if (random.chance(chat.open ? 0.5 : 0.1)) await world.pauseUntilSend(10_000);
    else await world.pause(1, Number(random.weighted(PAUSES_MS)));
  }
  await Promise.all(underWay);
}
