import { readFileSync } from 'node:fs';

/** The records of a JSON Lines file under `EXTERNAL_DATA`. */
export function readLines<Line>(path: string): Line[] {
  return readFileSync(`${process.env.EXTERNAL_DATA}/${path}`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line) as Line);
}
