import { stringifyFields, type Log } from '../../http/log.js';
import { cutDepth } from '../../values/json.js';
import type { Secrets } from '../fields/sensitive-field.js';

const HIDDEN = '[hidden]';
// Hiding an amount that equals the code would spoil the amount, and give the code away.
const NAMES_A_FIGURE = /(amount|total|price|balance|quantity|count|year|last_?(four|4))$/i;

/** A net under careless handlers: takes the values that one was given out of a JSON value. */
export function hideSecrets<Value>(value: Value, { revealed }: Secrets): Value {
  if (revealed.size === 0) return value;
  // A code is too short to tell from other numbers, unless it stands alone or is called a code.
  const patterns = [...revealed].map(([digits, kind]) =>
    kind === 'CARD'
      ? [...digits].join('[ .-]?')
      : `(?<=(?:cv[vc]|code)[^\\d\\p{Sc}]{0,8})${digits}(?!\\.?\\d)`,
  );
  const secret = new RegExp(patterns.join('|'), 'giu');
  const hide = (text: string): string => text.replace(secret, HIDDEN);
  return JSON.parse(JSON.stringify(cutDepth(value)), (key, child: unknown) => {
    if (typeof child === 'string') {
      return revealed.has(child) && !NAMES_A_FIGURE.test(key) ? HIDDEN : hide(child);
    }
    if (typeof child === 'number') return hide(`${key} ${child}`).includes(HIDDEN) ? HIDDEN : child;
    if (typeof child !== 'object' || child === null || Array.isArray(child)) return child;
    return Object.fromEntries(Object.entries(child).map(([name, inner]) => [hide(name), inner]));
  }) as Value;
}

export function hideSecretsInLog(log: Log, secrets: Secrets): Log {
  // The agent has opened these for the handler, and seals them again in its answer.
  const opened = Object.entries(secrets.byPlaceholder)
    .filter(([placeholder]) => placeholder.includes('NUMBER_'))
    .map(([, digits]) => [digits, 'CARD'] as const);
  const hide = <Value>(value: Value): Value =>
    hideSecrets(value, { ...secrets, revealed: new Map([...opened, ...secrets.revealed]) });
  const hiding =
    (level: keyof Log) =>
    (message: string, fields: Record<string, unknown> = {}) =>
      log[level](hide(message), hide(JSON.parse(stringifyFields(fields)) as typeof fields));
  return { info: hiding('info'), warn: hiding('warn'), error: hiding('error') };
}
