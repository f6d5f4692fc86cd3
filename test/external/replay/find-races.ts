import type { PlayedCall } from './playback.js';

/** Each pair of calls, one of them a write, whose later call began before the earlier had ended. */
export function findRaces(calls: PlayedCall[]): string[] {
  const ran = calls.filter(({ began }) => began !== undefined);
  return ran.flatMap((earlier, index) =>
    ran
      .slice(index + 1)
      .filter((later) => earlier.writes || later.writes)
      .filter((later) => later.began! < (earlier.ended ?? Infinity))
      .map((later) => `${later.name} did not wait for ${earlier.name}`),
  );
}
