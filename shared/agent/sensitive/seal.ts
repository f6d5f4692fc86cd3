import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { useSecret } from '../../http/settings.js';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const readVaultSecrets = useSecret('SUREHAND_VAULT_SECRET');
const readVaultSecret = (): string => readVaultSecrets()[0];

/** A keyed hash. Few values fit a card or a code, so a plain hash of one could be guessed. */
export function blind(...parts: unknown[]): string {
  return createHmac('sha256', readVaultSecret()).update(JSON.stringify(parts)).digest('base64url');
}

/** Encrypts text so that it opens only with the same `binding`, which says where it belongs. */
export function seal(binding: unknown[], text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', deriveKey(binding), nonce);
  const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()];
  return Buffer.concat(parts).toString('base64url');
}

/** Nothing, if it was moved from elsewhere or the secret has changed. */
export function unseal(binding: unknown[], sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64url');
  const key = deriveKey(binding);
  try {
    const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
    const body = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
    return Buffer.concat([body, decipher.final()]).toString();
  } catch {
    return undefined;
  }
}

function deriveKey(binding: unknown[]): Buffer {
  return Buffer.from(hkdfSync('sha256', readVaultSecret(), '', JSON.stringify(binding), 32));
}
