import type { Move, Performers } from './move.js';
import { nextMove, type Situation } from './next-move.js';

/** Performs moves until the turn has its reply. `look` may throw, to stop the turn between two. */
export async function drive(look: () => Promise<Situation>, performers: Performers): Promise<void> {
  for (let move = nextMove(await look()); move; move = nextMove(await look())) {
    const perform = performers[move.kind] as (move: Move) => void | Promise<void>;
    await perform(move);
  }
}
