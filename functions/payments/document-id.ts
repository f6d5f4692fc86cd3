import { createHash } from 'node:crypto';
import type { HandlerContext } from 'surehand';

/** The same for every attempt at one call, and short, so that its IdKey is too. */
export function documentId({ userId, idempotencyKey }: HandlerContext): string {
  return createHash('sha256')
    .update(JSON.stringify([userId, idempotencyKey]))
    .digest('base64url')
    .replaceAll('_', '-')
    .slice(0, 16);
}
