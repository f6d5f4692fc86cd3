import { toVariableName } from '../../../shared/http/variable-name.js';

const words = (text: string): Set<string> => new Set(text.split(/\s+/));

const READS = words('get list fetch find search read retrieve show describe query lookup');
const READ_ENDINGS = words('count history info status');
const CHANGES = words(
  `accept acknowledge activate add approve assign cancel clear confirm create deactivate decline delete
  deny destroy disable disconnect dismiss enable erase execute expire flush generate insert invalidate
  kick kill logoff logout merge modify mute pause publish purge reboot regenerate reject remove rename
  renew resend reset restart restore resume revoke rotate save send signout submit subscribe suspend
  terminate toggle unarchive unassign unblock unfollow uninstall unlink unlock unmute unpublish
  unregister unsubscribe update upsert void wipe withdraw`,
);
// These are things too, as in `getRefund`.
const MAY_CHANGE = words(
  `apply archive authorize ban block book buy capture change charge close complete completed connect copy
  deploy edit end exchange failed follow grant import increment install invite join leave like lock login
  mark move open pay ping post push put redeem refresh refund register release request reserve retry run
  set share shutdown start stop sync transfer trigger upgrade upload verify vote write`,
);

/** Whether an operation only reads. A mistake the other way costs a confirmation, and no more. */
export function isRead(method: string, path: string, id: string, summary: string): boolean {
  if (method !== 'GET' && method !== 'HEAD') return false;
  const named = split(id);
  const ending = split(
    path
      .replace(/\{.*?\}/g, '')
      .match(/[^/]+/g)
      ?.at(-1) ?? '',
  );
  const all = [...named, ...ending];
  if (all.some((word, index) => CHANGES.has(word) || CHANGES.has(word + all[index + 1])))
    return false;
  const [first = '', last = ''] = [named[0], named.at(-1)];
  if (MAY_CHANGE.has(first) && last !== 'get') return false;
  if (named.some((word) => READS.has(word)) || READ_ENDINGS.has(last)) return true;
  const [verb = ''] = split(summary);
  return ![...all, verb, verb.replace(/s$/, '')].some(
    (word) => CHANGES.has(word) || MAY_CHANGE.has(word),
  );
}

function split(text: string): string[] {
  return (
    toVariableName(text)
      .toLowerCase()
      .match(/add[\W_]ons?(?![a-z])|[a-z]+/g) ?? []
  );
}
