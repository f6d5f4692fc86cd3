import { foldText } from '../../cards/fold-text.js';
import { mapScalars } from '../../cards/map-scalars.js';
import type { IdKeeper } from '../../cards/set-ids-apart.js';
import { FEWEST_DIGITS, mayHoldCard, splitRuns } from '../../cards/split-runs.js';
import { findIssuer, passesLuhn } from '../../tool/fields/card-digits.js';
import { Numbers } from '../storage/numbers.js';
import { blindEach } from '../storage/seal.js';
import type { SessionWriter } from './session-writer.js';

// As many as the model can read in one result.
const MOST_KNOWN = 1000;
const HASH_LENGTH = 8;
const MARKS = { shown: '+', sealed: '.' };

type Met = keyof typeof MARKS;

/** The card-like numbers that a session has met as something else, so that it knows them again. */
export class KnownIds implements IdKeeper {
  readonly numbers: Numbers;
  readonly #writer: SessionWriter;

  constructor(writer: SessionWriter) {
    this.#writer = writer;
    this.numbers = new Numbers(writer.sessionId);
  }

  recall(digits: string): Met | undefined {
    const { knownIds } = this.#writer.session;
    if (!knownIds) return undefined;
    const hashes = this.#hash(digits);
    return (['sealed', 'shown'] as const).find((met) =>
      hashes.some((hash) => knownIds.includes(MARKS[met] + hash)),
    );
  }

  /** For a number that the user typed. */
  seal(written: string): string {
    this.#note('sealed', [written.replace(/\D/g, '')]);
    return this.numbers.seal(written);
  }

  /** Takes note of a tool's data, once its cards are hidden. */
  noteGiven(hidden: unknown): void {
    const shown = new Set<string>();
    mapScalars(hidden, (value) => {
      const runs = mayHoldCard(String(value)) ? splitRuns(foldText(String(value)).plain) : [];
      for (const { digits } of runs.flatMap((run) => [run, ...run.groups]))
        if (couldPassForCard(digits)) shown.add(digits);
      return value;
    });
    this.#note('shown', [...shown]);
    this.#note(
      'sealed',
      [...this.numbers.list(hidden).values()].flatMap((digits) => digits ?? []),
    );
  }

  #note(met: Met, all: string[]): void {
    const added = all.slice(0, MOST_KNOWN).filter((digits) => !this.recall(digits));
    if (added.length === 0) return;
    const { knownIds = '' } = this.#writer.session;
    const more = added.map((digits) => MARKS[met] + this.#hash(digits)[0]).join('');
    this.#writer.update({ knownIds: (knownIds + more).slice(-MOST_KNOWN * (HASH_LENGTH + 1)) });
  }

  #hash(digits: string): string[] {
    const hashes = blindEach('id', this.#writer.session.nonce, digits);
    return hashes.map((hash) => hash.slice(0, HASH_LENGTH));
  }
}

/** Times in milliseconds and barcodes have 13 digits, and are in very many results. */
function couldPassForCard(digits: string): boolean {
  if (digits.length < FEWEST_DIGITS) return false;
  const signs = [(findIssuer(digits)?.kind ?? 'wide') !== 'wide', passesLuhn(digits)];
  return digits.length === FEWEST_DIGITS ? signs.every(Boolean) : signs.some(Boolean);
}
