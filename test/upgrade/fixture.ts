// A fixture is a release's store at one moment, with all that the world outside held then:
//
//   at, options   the time, and the agent's options that the scenario needs
//   held          ids, keys, tickets and cursors
//   seen          what the routes showed of the session, the inbox and the audit
//   requests      the user's requests, with their Idempotency-Key and their turn, if one came back
//   effects       what the shop's provider had done
//   tasks         what Cloud Tasks had yet to deliver, or would deliver again
//   documents     the store
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';

export const SECRETS = {
  SUREHAND_KEY_SECRET: 'the key secret of the upgrade fixtures',
  SUREHAND_VAULT_SECRET: 'the vault secret of the upgrade fixtures',
};

const folder = new URL('fixtures/', import.meta.url);

export const listFixtures = () => readdirSync(folder).map((file) => file.replace(/\.json$/, ''));

/** `pagesUrl` is where the sandbox's pages are now, since a test cannot have the recording's port. */
export function readFixture(name, pagesUrl?) {
  let text = readFileSync(new URL(`${name}.json`, folder), 'utf8');
  const recordedUrl = JSON.parse(text).held.pagesUrl;
  if (recordedUrl && pagesUrl) text = text.replaceAll(recordedUrl, pagesUrl);
  return JSON.parse(text, (_key, value) => (value?.$date ? new Date(value.$date) : value));
}

/** Gives each item of a list one line. */
export function writeFixture(name, fixture) {
  const fields = Object.entries(fixture).map(([field, value]) => {
    const isList = Array.isArray(value) && value.length > 0;
    return `"${field}": ${isList ? `[\n${value.map(toJson).join(',\n')}\n]` : toJson(value)}`;
  });
  mkdirSync(folder, { recursive: true });
  writeFileSync(new URL(`${name}.json`, folder), `{\n${fields.join(',\n')}\n}\n`);
}

function toJson(data) {
  return JSON.stringify(data, function (key, value) {
    return this[key] instanceof Date ? { $date: value } : value;
  });
}
