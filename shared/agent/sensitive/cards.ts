import type { SensitiveKind, ToolManifest } from '../../tool/manifest.js';
import type { Tool } from '../../tool/tool.js';
import type { Database, VaultDocument } from '../sessions/database.js';
import { readAskedFor, redact } from './redact.js';
import { Vault, type VaultWriter } from './vault.js';

const MISTYPED_NOTICE = 'That card number is not valid. Please check it for a mistyped digit.';

/** The engine's one way to sensitive values. It sees a turn's input, calls, results and reply. */
export class Cards {
  readonly #taken: SensitiveKind[];
  readonly #writer: VaultWriter;
  readonly #vault: Vault;

  constructor(
    tools: Tool[],
    vaults: Database['vaults'],
    writer: VaultWriter,
    stored?: VaultDocument,
  ) {
    this.#taken = tools.flatMap(({ manifest }) => manifest.sensitive);
    this.#writer = writer;
    this.#vault = new Vault(vaults, writer, stored?.values);
  }

  /** A message with placeholders, and what the user must be told of it. */
  hide(typed: string): { text: string; notice?: string } {
    const { text, values, mistypedCard } = redact(typed, {
      taken: this.#taken,
      askedFor: this.#writer.session.askedFor,
      nextPlaceholder: (kind) => this.#vault.nextPlaceholder(kind),
    });
    this.#vault.hold(values.filter(({ kind }) => this.#taken.includes(kind)));
    return { text, notice: mistypedCard ? MISTYPED_NOTICE : undefined };
  }

  /** The values behind a call's placeholders, for a tool that takes them. */
  reveal({ sensitive }: ToolManifest, args: unknown): Record<string, string> | undefined {
    return sensitive.length > 0 ? this.#vault.reveal(sensitive, args) : undefined;
  }

  erase(kinds: SensitiveKind[], args: unknown): void {
    if (kinds.length > 0) this.#vault.erase(kinds, args);
  }

  /** What the model asks for decides how a bare number in the next message is read. */
  noteReply(reply: string): void {
    this.#writer.update({ askedFor: readAskedFor(reply) });
  }
}
