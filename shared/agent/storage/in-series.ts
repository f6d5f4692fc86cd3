const tails = new Map<string, Promise<unknown>>();

/** Runs `work` once all earlier work under the same key has ended, well or badly. */
export function inSeries<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  const tail = (tails.get(key) ?? Promise.resolve()).then(work, work);
  tails.set(key, tail);
  return tail.finally(() => {
    if (tails.get(key) === tail) tails.delete(key);
  });
}
