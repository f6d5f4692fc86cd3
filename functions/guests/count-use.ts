import { failure, type Failure } from 'surehand';
import { commit, ConflictError, defineCollection } from 'surehand/store';
import { LIMITS } from './settings.js';

/** `ends` has the time at which each use stops counting. */
const uses = defineCollection<{ ends: Date[]; expiresAt: Date }>({
  name: 'codeUses',
  formatVersion: 1,
  unindexed: ['expiresAt'],
  expiresBy: 'expiresAt',
});

/** Counts one use, or refuses it. It goes by account, since anyone can become a new guest. */
export async function countUse(
  kind: keyof typeof LIMITS,
  account: string,
): Promise<Failure | undefined> {
  const { most, hours } = LIMITS[kind];
  const id = `${kind}-${account}`;
  const stored = await uses.get(id);
  const ends = stored?.data.ends.filter((end) => end > new Date()) ?? [];
  if (ends.length >= most) {
    const minutes = Math.ceil((Number(ends[0]) - Date.now()) / 60_000);
    const advice = `Sign in, or try again in ${minutes} minutes.`;
    return failure(`too_many_${kind}`, `That address has had too many ${kind}. ${advice}`);
  }
  const expiresAt = new Date(Date.now() + hours * 3_600_000);
  const counted = { ends: [...ends, expiresAt], expiresAt };
  try {
    // Either write fails if another call has counted since the read.
    await commit([stored ? uses.update(stored, counted) : uses.create(id, counted)]);
    return undefined;
  } catch (error) {
    if (error instanceof ConflictError) return countUse(kind, account);
    throw error;
  }
}
