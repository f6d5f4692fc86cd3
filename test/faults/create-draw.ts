import { createHash } from 'node:crypto';

/** Gives 32 bits that depend only on the seed and the labels, and not on the order of the draws. */
export function createDraw(seed: number) {
  return (...labels: unknown[]) =>
    createHash('sha256')
      .update(JSON.stringify([seed, ...labels]))
      .digest()
      .readUInt32BE();
}
