import { sessionNotFound } from './session-problems.js';

/** The turns that run on this instance, by their session's nonce, so that a deletion can stop them. */
export class RunningTurns {
  readonly #nonces = new Map<AbortController, string>();

  add(nonce: string, turn: AbortController): void {
    this.#nonces.set(turn, nonce);
  }

  remove(turn: AbortController): void {
    this.#nonces.delete(turn);
  }

  stopDeleted(nonce: string): void {
    for (const [turn, own] of this.#nonces) if (own === nonce) turn.abort(sessionNotFound());
  }
}
