import type { SensitiveKind, ToolManifest } from '../../tool/protocol/manifest.js';
import { findPlaceholders, writePlaceholder } from '../../tool/protocol/placeholders.js';
import type { Action } from '../actions/action.js';
import { hasExpired, type Database } from '../storage/database.js';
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
      return {
        placeholder,
        expiresAt,
        sealed: seal(bind({ placeholder, expiresAt }, this.#home), value),
      };
    });
    this.#held = [...this.#held, ...added].slice(-MOST_HELD);
    this.#save();
  }

  reveal(kinds: SensitiveKind[], args: unknown): Record<string, string> {
    return reveal(this.#held, this.#home, kinds, args);
  }

  /** With a card go the other placeholders under which the user typed the same one. */
  erase(kinds: SensitiveKind[], args: unknown): void {
    const values = Object.values(this.reveal(kinds, args));
    const kept = this.#held.filter(
      (held) => !open(held, this.#home).some(([, value]) => values.includes(value)),
    );
    if (kept.length === this.#held.length) return;
    this.#held = kept;
    this.#save();
  }

  get #home(): Home {
    return { sessionId: this.#writer.sessionId, nonce: this.#writer.session.nonce };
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

/** For an action that goes on outside a turn, while its values are still held. */
export async function revealLater(
  { vaults }: Database,
  { sensitive }: ToolManifest,
  { sessionId, nonce, given }: Action,
): Promise<Record<string, string> | undefined> {
  if (sensitive.length === 0) return undefined;
  return reveal(
    (await vaults.get(sessionId))?.data.values ?? [],
    { sessionId, nonce },
    sensitive,
    given.args,
  );
}

type Home = { sessionId: string; nonce: string };

/** The values of these kinds that `args` mentions, by placeholder. */
function reveal(
  held: HeldValue[],
  home: Home,
  kinds: SensitiveKind[],
  args: unknown,
): Record<string, string> {
  const placeholders = kinds.flatMap((kind) => findPlaceholders(kind, JSON.stringify(args)));
  const usable = held.filter((one) => placeholders.includes(one.placeholder) && !hasExpired(one));
  return Object.fromEntries(usable.flatMap((one) => open(one, home)));
}

function open(held: HeldValue, home: Home): [placeholder: string, value: string][] {
  const value = unseal(bind(held, home), held.sealed);
  return value === undefined ? [] : [[held.placeholder, value]];
}

function bind(
  { placeholder, expiresAt }: Omit<HeldValue, 'sealed'>,
  { sessionId, nonce }: Home,
): unknown[] {
  return ['vault', sessionId, nonce, placeholder, expiresAt];
}
