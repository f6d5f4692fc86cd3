export interface Backoff {
  firstMs: number;
  longestMs: number;
  growth?: number;
}

/** How long to wait after this many attempts. */
export function backOff(attempts: number, { firstMs, longestMs, growth = 2 }: Backoff): number {
  return Math.round(Math.min(firstMs * growth ** (attempts - 1), longestMs));
}
