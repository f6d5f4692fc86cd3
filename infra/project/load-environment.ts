import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../common/read-text.js';

const ASSIGNMENT = /^\s*(?:export\s+)?([A-Za-z_]\w*)\s*=(.*)$/;
const QUOTED = /^(?:"((?:\\.|[^"\\])*)"|'([^']*)')(.*)$/s;
const ESCAPES: Record<string, string> = { n: '\n', '"': '"', '\\': '\\' };

/** The project's files, each under the next and all under the real environment. Empty is unset. */
export function loadEnvironment(
  root: string,
  real: NodeJS.ProcessEnv,
  names = ['.env'],
): NodeJS.ProcessEnv {
  const files = names.map((name) => join(root, name)).filter(existsSync);
  const merged = Object.assign({}, ...files.map(parseFile), real) as NodeJS.ProcessEnv;
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value));
}

function parseFile(file: string): Record<string, string> {
  const lines = readText(file).split(/\r\n|\r|\n/);
  const values: Record<string, string> = {};
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (/^\s*(#|$)/.test(line)) continue;
    // The line itself may hold a secret, so an error never quotes it.
    const place = `${file}:${index + 1}`;
    const [, name, rest = ''] = ASSIGNMENT.exec(line) ?? [];
    if (!name) throw new Error(`${place}: expected NAME=value.`);
    if (!/^\s*["']/.test(rest)) {
      values[name] = rest.replace(/\s#.*/, '').trim();
      continue;
    }
    let text = rest.trimStart();
    while (!QUOTED.test(text) && ++index < lines.length) text += `\n${lines[index]}`;
    const [, double, single, after] = QUOTED.exec(text) ?? [];
    if (after === undefined || !/^\s*(#|$)/.test(after)) {
      throw new Error(`${place}: the value of ${name} must end with its closing quote.`);
    }
    values[name] =
      single ?? (double ?? '').replace(/\\(.)/g, (all, key: string) => ESCAPES[key] ?? all);
  }
  return values;
}
