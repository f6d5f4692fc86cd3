// News may have to close a turn that a crash left open. It keeps its roles and its language.
import type { Identity } from '../../auth/identity.js';
import type { SessionDocument } from '../storage/documents.js';
import { seal, unsealJson } from '../storage/seal.js';

export function sealTurnOwner(
  { nonce }: SessionDocument,
  { roles = [], locale }: Identity,
): string | null {
  if (roles.length === 0 && !locale) return null;
  return seal(['turn owner', nonce], JSON.stringify({ roles, locale }));
}

export function readTurnOwner(
  { nonce, turnOwner }: SessionDocument,
  { userId, guest }: Identity,
): Identity {
  return { userId, guest, ...(turnOwner && unsealJson<object>(['turn owner', nonce], turnOwner)) };
}
