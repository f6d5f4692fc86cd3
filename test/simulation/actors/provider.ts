import { DAY_MS } from '../world/settings.js';
import { InjectedError, type World } from '../world/world.js';

const LATEST_MS = 30_000;
// Some end before the agent has stored that they began, and some after it has stopped looking.
const JOB_MS = [50, 3000, 3000, 3000, 40_000, 40_000, 1000 * DAY_MS];

/**
 * The outside world. It applies every request that it gets, unless the request asks to be
 * deduplicated. A request is `{ visit, reference, deduplicates, isSlow }` and whatever the checks
 * should know of it. That of a step has `lateMs`, and `mayReverse` or the reference that it `undoes`.
 * Its effect adds `at`, `endsAt`, `fails` and `reversedAt`.
 */
export function createProvider(world: World, wake) {
  const { clock, random } = world;
  const effects = [];
  const late = new Set();
  const findEffect = (reference) => effects.findLast((effect) => effect.reference === reference);

  function apply(request) {
    const { visit, reference, deduplicates, isSlow, amount, step, undoes } = request;
    const first = deduplicates && findEffect(reference);
    if (first) return first;
    const lastsMs = isSlow ? random.between(1, random.pick(JOB_MS)) : 0;
    const effect = { ...request, at: clock.now, endsAt: clock.now + lastsMs };
    effect.fails ??= random.chance(0.15);
    effects.push(effect);
    visit.action[undoes ? 'undos' : 'effects'].push(effect);
    const how = `${effect.fails ? 'fails' : 'is done'} in ${lastsMs} ms`;
    const what = step ? `${undoes ? 'the undo of ' : ''}${step.name}` : amount;
    world.note('provider', `applies ${what} for ${visit.action}, which ${how}`);
    if (isSlow && lastsMs < DAY_MS) void sendWakeups(visit.action, lastsMs);
    if (request.mayReverse && lastsMs < DAY_MS && random.chance(0.4)) void reverse(effect);
    return effect;
  }

  /** As a bank sends a refund back. */
  async function reverse(effect) {
    const { action } = effect.visit;
    await clock.sleep(effect.endsAt - clock.now + random.between(1, random.pick([3000, 20_000])));
    if (!action.stands(effect) || action.undos.some(({ step }) => step.name === effect.step.name))
      return;
    effect.reversedAt = clock.now;
    world.note('provider', `reverses ${effect.step.name} for ${action}`);
    await sendWakeups(action, 1);
  }

  async function sendWakeups(action, afterMs: number) {
    if (world.strikes('wakeup early', 'provider')) void wake(action);
    if (world.strikes('wakeup forged', 'provider')) void wake(action, { isForged: true });
    await clock.sleep(afterMs);
    if (!world.strikes('wakeup lost', 'provider')) await wake(action);
  }

  async function find(reference: string) {
    await world.pause(1, 100);
    if (world.strikes('lookup fails', 'provider')) throw new InjectedError('a lookup failed');
    return findEffect(reference);
  }

  return world.seam('provider', {
    /** Gives nothing if it turned the request away. If it throws, the request may yet be applied. */
    async send(request) {
      await world.pause(1, random.pick([100, 100, 2000]));
      if (world.strikes('provider busy', 'provider')) return undefined;
      if (world.strikes('provider applies late', 'provider')) {
        late.add(request);
        void world
          .pause(1, request.lateMs ?? LATEST_MS)
          .then(() => (late.delete(request), apply(request)));
        throw new InjectedError('the provider timed out');
      }
      const effect = apply(request);
      if (!world.strikes('provider answer lost', 'provider')) return effect;
      throw new InjectedError("the provider's answer was lost");
    },
    find,
    /** For an operator, whose look never fails. */
    findEffect,
    async cancel(reference: string) {
      const effect = await find(reference);
      if (effect?.endsAt > clock.now && random.chance(0.8)) {
        world.note('provider', `cancels ${effect.visit.action}`);
        Object.assign(effect, { endsAt: clock.now, fails: true, isCancelled: true });
      }
      return effect;
    },
    /** Whether nothing more can come of what was sent for an action. */
    isSettled: (action) =>
      [...action.attempts, ...action.orders].every(({ isOver }) => isOver) &&
      [...action.effects, ...action.undos].every(({ endsAt }) => endsAt <= clock.now) &&
      ![...late].some(({ visit }) => visit.action === action),
  });
}
