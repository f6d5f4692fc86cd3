import type { Identity } from '../../auth/identity.js';
import { inTime } from '../../http/in-time.js';
import { logFault, type Log } from '../../http/log.js';
import { shorten } from '../../values/json.js';
import { DEFAULT_TIME_ZONE } from '../../values/locale.js';
import { writeJson } from '../../values/write-json.js';
import type { Settings } from '../settings.js';
import { maskInData } from '../storage/mask.js';
import { ABOUT_THE_USER, NO_GUEST } from './context-note.js';

const CONTEXT = { timeoutMs: 5000, longest: 20_000 };
const GUEST =
  'Guest: yes. Tools for their own account come once they sign in or prove who they are.';
const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** The lines of the note that say when it is for the user, and who they are. It never throws. */
export async function describeUser(
  options: Pick<Settings, 'context' | 'locale' | 'hideCards' | 'languages'>,
  identity: Identity,
  log: Log,
): Promise<string[]> {
  const { locale, timeZone } = options.languages.placeOf(identity);
  const lines = [describeNow(timeZone)];
  // Without one, the model answers in whatever language the user writes.
  if (identity.locale ?? options.locale) lines.push(`The user's locale: ${locale}`);
  lines.push(identity.guest ? GUEST : NO_GUEST);
  if (!options.context) return lines;
  try {
    const given = await inTime(
      options.context({ ...identity, locale, timeZone }),
      CONTEXT.timeoutMs,
    );
    const masked: unknown = given && maskInData(options, JSON.parse(writeJson(given)));
    const text = typeof masked === 'string' ? masked : masked ? JSON.stringify(masked) : '';
    if (text) lines.push(`${ABOUT_THE_USER}: ${shorten(text, CONTEXT.longest)}`);
  } catch (error) {
    logFault(log, "The agent's context failed, so the model goes on without it", error);
  }
  return lines;
}

function describeNow(timeZone: string): string {
  const now = new Date();
  const offset = findOffset(timeZone, now);
  // Its fields in UTC are the user's wall clock.
  const local = new Date(now.getTime() - Date.parse(`1970-01-01T00:00${offset}`));
  const [date, time] = local.toISOString().slice(0, 16).split('T');
  return `Today: ${date}, ${WEEKDAYS[local.getUTCDay()]}, ${time} in ${timeZone} (UTC${offset})`;
}

/** Such as `+02:00`. */
export function findOffset(timeZone: string, at: Date): string {
  // Intl takes milliseconds to load, which an app in UTC need not pay.
  if (timeZone === DEFAULT_TIME_ZONE) return '+00:00';
  const text = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(at);
  return /[+-]\d\d:\d\d$/.exec(text)?.[0] ?? '+00:00';
}
