import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { useSecret } from '../../http/settings.js';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;
// AES Key Wrap with Padding (RFC 5649): deterministic, and authenticated at a cost of 8 bytes.
const WRAP = { cipher: 'id-aes256-wrap-pad', initialValue: Buffer.from('a65959a6', 'hex') };

const readSecrets = useSecret('SUREHAND_VAULT_SECRET');

/** A keyed hash. Few values fit a card or a code, so a plain hash of one could be guessed. */
export function blind(...parts: unknown[]): string {
  return blindEach(...parts)[0] ?? '';
}

/** Under the secret and then the previous one, to recognise a hash from before a rotation. */
export function blindEach(...parts: unknown[]): string[] {
  const json = JSON.stringify(parts);
  return readSecrets().map((secret) =>
    createHmac('sha256', secret).update(json).digest('base64url'),
  );
}

/** Encrypts text so that it opens only with the same `binding`, which says where it belongs. */
export function seal(binding: unknown[], text: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', deriveKey(readSecrets()[0], binding), nonce);
  const parts = [nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()];
  return Buffer.concat(parts).toString('base64url');
}

/** Nothing, if it was moved from elsewhere or sealed under another secret. */
export function unseal(binding: unknown[], sealed: string): string | undefined {
  const bytes = Buffer.from(sealed, 'base64url');
  for (const key of readSecrets().map((secret) => deriveKey(secret, binding))) {
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      const body = decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES));
      return Buffer.concat([body, decipher.final()]).toString();
    } catch {
      continue;
    }
  }
  return undefined;
}

export function unsealJson<Value>(binding: unknown[], sealed: string): Value | undefined {
  const json = unseal(binding, sealed);
  return json === undefined ? undefined : (JSON.parse(json) as Value);
}

export interface Wrapper {
  wrap(text: string): Buffer;
  unwrap(wrapped: Buffer): string | undefined;
}

/** As `seal` and `unseal`, but short, and the same text always gives the same bytes. */
export function createWrapper(binding: unknown[]): Wrapper {
  const keys = readSecrets().map((secret) => deriveKey(secret, binding));
  return {
    wrap(text) {
      const cipher = createCipheriv(WRAP.cipher, keys[0] as Buffer, WRAP.initialValue);
      return Buffer.concat([cipher.update(text), cipher.final()]);
    },
    unwrap(wrapped) {
      for (const key of wrapped.length >= 16 ? keys : []) {
        try {
          const decipher = createDecipheriv(WRAP.cipher, key, WRAP.initialValue);
          return Buffer.concat([decipher.update(wrapped), decipher.final()]).toString();
        } catch {
          continue;
        }
      }
      return undefined;
    },
  };
}

function deriveKey(secret: string, binding: unknown[]): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, '', JSON.stringify(binding), 32));
}
