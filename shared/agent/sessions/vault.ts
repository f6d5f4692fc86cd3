import type { SensitiveKind } from '../../tool/manifest/manifest.js';
import { findPlaceholders, writePlaceholder } from '../../tool/protocol/placeholders.js';
import { hasExpired } from '../storage/database.js';
import type { HeldValue } from '../storage/documents.js';
import { seal, unseal } from '../storage/seal.js';
import type { SessionWriter } from './session-writer.js';

const HELD_MS = 15 * 60_000;
const MOST_HELD = 20;

/** A session's sensitive values, encrypted. Changes go out with the turn's next commit. */
export class Vault {
  readonly #writer: SessionWriter;
  #held: HeldValue[];

  constructor(writer: SessionWriter, stored: HeldValue[] = []) {
    this.#writer = writer;
    this.#held = stored.filter((held) => !hasExpired(held));
    if (this.#held.length < stored.length) this.#save();
  }

  /** A placeholder is never used again, so an old one cannot come to mean another card. */
  nextPlaceholder(kind: SensitiveKind): string {
    const { placeholders } = this.#writer.session;
    const count = placeholders[kind] + 1;
    this.#writer.update({ placeholders: { ...placeholders, [kind]: count } });
    return writePlaceholder(kind, count);
  }

  hold(values: { placeholder: string; value: string }[]): void {
    if (values.length === 0) return;
    const expiresAt = new Date(Date.now() + HELD_MS);
    const added = values.slice(-MOST_HELD).map(({ placeholder, value }) => {
      return { placeholder, expiresAt, sealed: seal(this.#bind(placeholder, expiresAt), value) };
    });
    this.#held = [...this.#held, ...added].slice(-MOST_HELD);
    this.#save();
  }

  /** The values of these kinds that `args` mentions, by placeholder. */
  reveal(kinds: SensitiveKind[], args: unknown): Record<string, string> {
    const usable = this.#mentioned(kinds, args).filter((held) => !hasExpired(held));
    return Object.fromEntries(usable.flatMap((held) => this.#open(held)));
  }

  /** With a card go the other placeholders under which the user typed the same one. */
  erase(kinds: SensitiveKind[], args: unknown): void {
    const values = Object.values(this.reveal(kinds, args));
    const kept = this.#held.filter(
      (held) => !this.#open(held).some(([, value]) => values.includes(value)),
    );
    if (kept.length === this.#held.length) return;
    this.#held = kept;
    this.#save();
  }

  #mentioned(kinds: SensitiveKind[], args: unknown): HeldValue[] {
    const placeholders = kinds.flatMap((kind) => findPlaceholders(kind, JSON.stringify(args)));
    return this.#held.filter(({ placeholder }) => placeholders.includes(placeholder));
  }

  #open({ placeholder, expiresAt, sealed }: HeldValue): [placeholder: string, value: string][] {
    const value = unseal(this.#bind(placeholder, expiresAt), sealed);
    return value === undefined ? [] : [[placeholder, value]];
  }

  #bind(placeholder: string, expiresAt: Date): unknown[] {
    const { sessionId, session } = this.#writer;
    return ['vault', sessionId, session.nonce, placeholder, expiresAt];
  }

  #save(): void {
    const writer = this.#writer;
    const newest = this.#held.at(-1);
    writer.write(
      newest
        ? writer.database.vaults.set(writer.sessionId, {
            ...writer.belongings(),
            expiresAt: newest.expiresAt,
            values: this.#held,
          })
        : writer.database.vaults.delete(writer.sessionId),
    );
  }
}
