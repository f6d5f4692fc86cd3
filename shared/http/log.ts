import { randomBytes } from 'node:crypto';

type Fields = Record<string, unknown>;

/** Writes Cloud Logging JSON, a line at a time. */
export interface Log {
  info(message: string, fields?: Fields): void;
  warn(message: string, fields?: Fields): void;
  error(message: string, fields?: Fields): void;
}

export const rootLog: Log = {
  info: (message, fields) => writeLine('INFO', message, fields),
  warn: (message, fields) => writeLine('WARNING', message, fields),
  error: (message, fields) => writeLine('ERROR', message, fields),
};

/** A log that adds `shared` to every line. */
export function withFields(log: Log, shared: Fields): Log {
  return {
    info: (message, fields) => log.info(message, { ...shared, ...fields }),
    warn: (message, fields) => log.warn(message, { ...shared, ...fields }),
    error: (message, fields) => log.error(message, { ...shared, ...fields }),
  };
}

/** Logs an error that callers must not see, and gives the reference that they get in its place. */
export function logFault(log: Log, message: string, error: unknown): string {
  const reference = randomBytes(6).toString('hex');
  log.error(message, { reference, error });
  return reference;
}

/** JSON for any fields: errors keep their stack, and what JSON cannot hold costs no log line. */
export function stringifyFields(fields: Fields): string {
  try {
    return JSON.stringify(fields, (_key, value: unknown) => {
      if (value instanceof Error) return describeError(value);
      return typeof value === 'bigint' ? String(value) : value;
    });
  } catch {
    return JSON.stringify({ severity: fields.severity, message: fields.message, fields: 'cyclic' });
  }
}

function describeError(error: Error): string {
  const cause = error.cause instanceof Error ? `\nCaused by ${String(error.cause)}` : '';
  return (error.stack ?? String(error)) + cause;
}

function writeLine(severity: string, message: string, fields: Fields = {}): void {
  console.log(stringifyFields({ ...fields, severity, message }));
}
