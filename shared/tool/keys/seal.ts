import { createCipheriv, createDecipheriv, hkdfSync } from 'node:crypto';
import { useSecret } from '../../http/settings.js';
import { fromBase32, toBase32 } from './base32.js';

// AES Key Wrap with Padding (RFC 5649, NIST SP 800-38F): deterministic, so a key is stable, and
// authenticated at a cost of 8 bytes, so it is short.
const CIPHER = 'id-aes256-wrap-pad';
const INITIAL_VALUE = Buffer.from('a65959a6', 'hex');

const readSecret = useSecret('SUREHAND_KEY_SECRET');

/** Text that hides `content`, and that opens only for the same `purpose` and project secret. */
export function seal(purpose: string, content: Buffer): string {
  const cipher = createCipheriv(CIPHER, deriveKey(purpose), INITIAL_VALUE);
  return toBase32(Buffer.concat([cipher.update(content), cipher.final()]));
}

export function unseal(purpose: string, sealed: string): Buffer | undefined {
  const key = deriveKey(purpose);
  const bytes = fromBase32(sealed);
  if (!bytes || bytes.length < 16) return undefined;
  try {
    const decipher = createDecipheriv(CIPHER, key, INITIAL_VALUE);
    return Buffer.concat([decipher.update(bytes), decipher.final()]);
  } catch {
    return undefined;
  }
}

function deriveKey(purpose: string): Buffer {
  // The purpose is the salt, because HKDF's info is limited to 1 KiB.
  return Buffer.from(hkdfSync('sha256', readSecret(), purpose, 'surehand 1', 32));
}
