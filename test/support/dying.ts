import { startAgent } from './agent.js';
import { interceptStore } from './durability.js';

/** A second instance beside `agent`. Once `die()` is called it reaches the store no more. */
export async function startMortal(agent, options) {
  const life = { isOver: false, afterCommits: Infinity };
  const store = interceptStore(agent.store, async (method, proceed) => {
    if (life.isOver) throw new Error('The instance is dead.');
    const answer = await proceed();
    if (method !== 'commit' || --life.afterCommits > 0) return answer;
    life.isOver = true;
    throw new Error('The instance is dead.');
  });
  const mortal = await startAgent({ ...options, store, model: agent.model });
  return {
    ...mortal,
    die: () => void (life.isOver = true),
    dieAfterCommits: (count) => void (life.afterCommits = count),
  };
}

/** Has a tool act, and then loses its answer, for as long as `isLost` says. */
export function losingAnswers(tool, isLost = () => true) {
  async function answer(route, request, scope) {
    const given = await tool.answer(route, request, scope);
    if (route === 'run' && isLost(tool.runs.length)) throw new Error('The connection closed.');
    return given;
  }
  return { ...tool, answer };
}

/** A tool whose function can be deployed again behind the agent's back. */
export function redeployable(first) {
  let current = first;
  const answer = (route, request, scope) => current.answer(route, request, scope);
  return { ...first, answer, redeploy: (next) => void (current = next) };
}
