import { createHash } from 'node:crypto';
import { toIdKey } from 'surehand';
import { defineCollection } from 'surehand/store';

export interface Code {
  /** The fingerprint of the address. */
  account: string;
  /** It is `null` if no member has the address. */
  userId: string | null;
  fingerprint: string;
  expiresAt: Date;
  /** The `idempotencyKey` of the call that used it up. */
  usedBy: string | null;
}

/** By the fingerprint of a session's id, so each session has its newest code and no other's. */
export const codes = defineCollection<Code>({
  name: 'codes',
  formatVersion: 1,
  unindexed: ['expiresAt'],
  expiresBy: 'expiresAt',
});

/** A plain hash of six digits is soon reversed. `toIdKey` seals it under the project's secret. */
export function fingerprint(...values: string[]): string {
  return toIdKey('Fingerprint', createHash('sha256').update(JSON.stringify(values)).digest('hex'));
}
