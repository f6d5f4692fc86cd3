import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { listPreviousSecrets, OWN_SECRETS } from '../../project/own-secrets.js';

const SHORTEST_SECRET = 32;

/** Claims the folder for this process, and gives the function that lets it go. */
export function lockDataFolder(data: string): () => void {
  try {
    mkdirSync(data, { recursive: true, mode: 0o700 });
    // SQLite takes the operating system's lock, which unlike a pid file ends with its process.
    const lock = new Database(join(data, 'lock'));
    lock.exec('BEGIN EXCLUSIVE');
    return () => {
      lock.exec('ROLLBACK');
      lock.close();
    };
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(
      code === 'SQLITE_BUSY'
        ? `Another stack is using ${data}. Stop it, or choose another folder with --data.`
        : `Cannot keep data in ${data}: ${message}`,
      { cause },
    );
  }
}

/** The secrets that are set, else the folder's own, made on first use. Stored data depends on them. */
export function loadLocalSecrets(
  data: string,
  settings: NodeJS.ProcessEnv,
): Record<string, string> {
  for (const name of [...OWN_SECRETS, ...listPreviousSecrets(OWN_SECRETS)]) {
    const given = settings[name];
    if (given && given.length < SHORTEST_SECRET)
      throw new Error(`${name} must be at least ${SHORTEST_SECRET} characters long, or unset.`);
  }
  return Object.fromEntries(
    OWN_SECRETS.map((name) => {
      const given = settings[name];
      if (given) return [name, given];
      const file = join(data, 'secrets', name);
      if (!existsSync(file)) {
        mkdirSync(join(data, 'secrets'), { recursive: true });
        writeFileSync(`${file}.new`, randomBytes(32).toString('base64url'), { mode: 0o600 });
        renameSync(`${file}.new`, file);
      }
      return [name, readFileSync(file, 'utf8').trim()];
    }),
  );
}
