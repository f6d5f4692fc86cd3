export interface Random {
  /** A whole number from 0 to just under `limit`. */
  below(limit: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

export function createRandom(seed: number): Random {
  let state = (Math.abs(seed * 7919) % 2147483646) + 1;
  function below(limit: number): number {
    state = (state * 48271) % 2147483647;
    return Math.floor((state / 2147483647) * limit);
  }
  return { below, pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item };
}
