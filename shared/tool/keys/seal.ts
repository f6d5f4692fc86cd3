import { createCipheriv, createDecipheriv, hkdfSync } from 'node:crypto';
import { useSecret } from '../../http/settings.js';

// AES Key Wrap with Padding (RFC 5649, NIST SP 800-38F): deterministic, so a key is stable, and
// authenticated at a cost of 8 bytes, so it is short.
const CIPHER = 'id-aes256-wrap-pad';
const INITIAL_VALUE = Buffer.from('a65959a6', 'hex');

const readSecrets = useSecret('SUREHAND_KEY_SECRET');

/** Text that hides `content`, and that opens only for the same `purpose` and project secret. */
export function seal(purpose: string, content: Buffer): string {
  const [current] = readSecrets();
  const cipher = createCipheriv(CIPHER, deriveKey(current, purpose), INITIAL_VALUE);
  return toBase32(Buffer.concat([cipher.update(content), cipher.final()]));
}

/** Also opens what was sealed under the previous secret. */
export function unseal(purpose: string, sealed: string): Buffer | undefined {
  const secrets = readSecrets();
  const bytes = fromBase32(sealed);
  if (!bytes || bytes.length < 16) return undefined;
  return secrets.map((secret) => unwrap(deriveKey(secret, purpose), bytes)).find(Boolean);
}

function unwrap(key: Buffer, bytes: Buffer): Buffer | undefined {
  try {
    const decipher = createDecipheriv(CIPHER, key, INITIAL_VALUE);
    return Buffer.concat([decipher.update(bytes), decipher.final()]);
  } catch {
    return undefined;
  }
}

function deriveKey(secret: string, purpose: string): Buffer {
  // The purpose is the salt, because HKDF's info is limited to 1 KiB.
  return Buffer.from(hkdfSync('sha256', secret, purpose, 'surehand 1', 32));
}

// RFC 4648 in lower case, unpadded: one case and no punctuation for a model to get wrong.
const ALPHABET = 'abcdefghijklmnopqrstuvwxyz234567';

function toBase32(bytes: Buffer): string {
  const bits = [...bytes].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  const groups = bits.match(/.{1,5}/g) ?? [];
  return groups.map((group) => ALPHABET[Number.parseInt(group.padEnd(5, '0'), 2)]).join('');
}

/** Takes only the one spelling that `toBase32` gives. */
function fromBase32(text: string): Buffer | undefined {
  if (!/^[a-z2-7]+$/.test(text)) return undefined;
  const bits = [...text]
    .map((digit) => ALPHABET.indexOf(digit).toString(2).padStart(5, '0'))
    .join('');
  const bytes = Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => Number.parseInt(byte, 2)));
  return toBase32(bytes) === text ? bytes : undefined;
}
