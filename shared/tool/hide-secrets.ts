import { stringifyFields, type Log } from '../http/log.js';
import type { Secrets } from './fields/sensitive-field.js';

const HIDDEN = '[hidden]';

/** A net under careless handlers: takes the values that one was given out of a JSON value. */
export function hideSecrets<Value>(value: Value, { revealed }: Secrets): Value {
  if (revealed.size === 0) return value;
  // A code is too short to tell from an amount, unless it stands alone or is called a code.
  const patterns = [...revealed].map(([digits, kind]) =>
    kind === 'CARD'
      ? [...digits].join('[ .-]?')
      : `^${digits}$|(?<=(?:cv[vc]|code)[^\\d]{0,8})${digits}(?!\\d)`,
  );
  const secret = new RegExp(patterns.join('|'), 'gi');
  const hide = (text: string): string => text.replace(secret, HIDDEN);
  return JSON.parse(JSON.stringify(value), (key, child: unknown) => {
    if (typeof child === 'string') return hide(child);
    const isSecret = typeof child === 'number' && hide(`${key} ${child}`).includes(HIDDEN);
    return isSecret ? HIDDEN : child;
  }) as Value;
}

export function hideSecretsInLog(log: Log, secrets: Secrets): Log {
  const hiding =
    (level: keyof Log) =>
    (message: string, fields: Record<string, unknown> = {}) =>
      log[level](
        hideSecrets(message, secrets),
        hideSecrets(JSON.parse(stringifyFields(fields)) as typeof fields, secrets),
      );
  return { info: hiding('info'), warn: hiding('warn'), error: hiding('error') };
}
