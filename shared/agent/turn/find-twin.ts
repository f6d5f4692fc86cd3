import { isDeepStrictEqual } from 'node:util';
import type { Envelope } from '../../result/envelope.js';
import type { Logged, ResultEntry } from '../sessions/entry.js';
import type { ActiveTurn } from './active-turn.js';
import type { ModelCall } from './call-states.js';

type Effect = Logged<ResultEntry>;

/**
 * The effect of an earlier step that this call would only repeat. A call that something else has
 * followed may be meant again (on, off, on), unless its outcome is unknown.
 */
export function findTwin(turn: ActiveTurn, call: ModelCall, effects: Effect[]): Effect | undefined {
  const isSame = (first: ModelCall | Effect, second: Effect): boolean =>
    isDeepStrictEqual(describeIntent(turn, first), describeIntent(turn, second));

  let latest: Effect[] = [];
  for (const effect of effects) {
    const isNews = !latest.some((earlier) => isSame(effect, earlier));
    if (isNews) latest = effects.filter(({ step }) => step === effect.step);
  }
  const unknown = effects.filter(({ result }) => isInDoubt(result));
  return [...unknown, ...latest].find((effect) => effect.step < call.step && isSame(call, effect));
}

/** A handler that threw may have done its work first. */
export function isInDoubt(result: Envelope): boolean {
  return result.status === 'Error' ? result.error.code === 'internal' : result.status === 'Unknown';
}

/** The same arguments mean something else once a prerequisite has been called with others. */
function describeIntent({ entries, tools }: ActiveTurn, call: ModelCall | Effect): unknown[] {
  const end = 'sequence' in call ? call.sequence : Infinity;
  const after = tools.find(({ manifest }) => manifest.name === call.name)?.manifest.after ?? [];
  const results = entries.filter((entry) => entry.kind === 'result');
  const grounds = after.map(
    (earlier) => results.findLast(({ name, sequence }) => name === earlier && sequence < end)?.args,
  );
  return [call.name, call.args, grounds];
}
