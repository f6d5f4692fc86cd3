import { createWriteStream } from 'node:fs';
import { parseLogEntry } from '../../common/parse-log-entry.js';
import type { Fault } from '../../playground/page/stack-api.js';
import { mapStack } from '../map-stack.js';

export interface FunctionLog {
  /** The latest exceptions, oldest first. */
  faults: Fault[];
  write(name: string, stream: 'stdout' | 'stderr', line: string): void;
  close(): Promise<void>;
}

const MOST_FAULTS = 20;
const SHOWN_SEVERITIES = ['WARNING', 'ERROR', 'CRITICAL', 'ALERT', 'EMERGENCY'];
const FRAMEWORK_GREETING =
  /^(Serving function\.\.\.|Function: handler|Signature type: http|URL: http:\/\/localhost:0\/)$/;

/** Appends every line to `file` as JSON, and prints warnings, errors and plain `console` output. */
export function openFunctionLog(
  file: string,
  root: string,
  print: (text: string) => void,
): FunctionLog {
  const output = createWriteStream(file, { flags: 'a', mode: 0o600 });
  output.on('error', (error) => print(`Cannot write the log: ${error.message}`));
  const faults: Fault[] = [];
  return {
    faults,
    write(name, stream, line) {
      if (line.trim() === '' || FRAMEWORK_GREETING.test(line)) return;
      const entry = parseLogEntry(line);
      const time = new Date().toISOString();
      if (typeof entry?.error === 'string') {
        const { message, isCrash } = entry;
        const reference = typeof entry.reference === 'string' ? entry.reference : undefined;
        const stack = (entry.error = mapStack(entry.error, root));
        const fault = { functionName: name, message: String(message), stack, reference, time };
        if (reference || isCrash) faults.push({ ...fault, isCrash: isCrash === true });
        if (faults.length > MOST_FAULTS) faults.shift();
      }
      const fields = entry ?? {
        severity: stream === 'stderr' ? 'ERROR' : 'DEFAULT',
        message: line,
      };
      const record = { time, function: name, ...fields };
      if (output.writable) output.write(`${JSON.stringify(record)}\n`);
      if (!entry) print(`[${name}] ${line}`);
      else if (SHOWN_SEVERITIES.includes(String(entry.severity)))
        print(`[${name}] ${formatEntry(entry)}`);
    },
    close: () => new Promise((resolve) => output.end(resolve)),
  };
}

function formatEntry({ severity, message, ...fields }: Record<string, unknown>): string {
  const details = Object.entries(fields)
    .filter(([key]) => key !== 'time' && !key.startsWith('logging.googleapis.com/'))
    .map(([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`);
  return [`${String(severity)} ${String(message)}`, ...details]
    .join('\n')
    .replaceAll('\n', '\n    ');
}
