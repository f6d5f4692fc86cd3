import { adoptStyle, Base, findLocale, takeEarlySettings } from '../chat/element.js';
import { isSameUser, readUser } from '../chat/same-user.js';
import type { DisplayRenderer } from '../chat/show-parts.js';
import { warnDeveloper } from '../chat/warn-developer.js';
import { createClient, type AgentError, type Client, type ClientOptions } from '../client/index.js';
import type { Memory } from './desk.js';
import { chooseInboxLabels, type InboxLabels } from './labels.js';
import { showDesk } from './show-desk.js';
import { STYLE } from './style.js';

const ATTRIBUTES = { url: 'url', token: 'token', 'poll-ms': 'pollMs' } as const;
const SETTINGS = [...Object.values(ATTRIBUTES), 'client', 'labels', 'renderers'] as const;
type Setting = (typeof SETTINGS)[number];

/**
 * The page on which staff work: the inbox and the audit. Its language is that of the nearest `lang`.
 * It dispatches `surehand-error`, as the chat does.
 *
 * @example
 * <surehand-inbox url="https://example.com/agent"></surehand-inbox>
 * document.querySelector('surehand-inbox').token = () => user.getIdToken();
 */
export class SurehandInbox extends Base {
  static readonly observedAttributes = [...Object.keys(ATTRIBUTES), 'lang'];

  /** The agent's URL. Also an attribute. */
  declare url?: string;
  /** A bearer token, or a function that gives a fresh one. Another user's clears the inbox and its drafts at once. */
  declare token?: ClientOptions['token'];
  /** Takes the place of `url` and `token`. A new one clears the inbox and its drafts at once. */
  declare client?: Client;
  /** Between looks for news. By default 2 s for the open item, and 5 s for the list. Attribute: `poll-ms`. */
  declare pollMs?: number;
  /** Replaces any of the inbox's own words. */
  declare labels?: Partial<InboxLabels>;
  /** By the `type` of a tool's display, as in the chat. Any other type is shown as JSON. */
  declare renderers?: Record<string, DisplayRenderer>;

  readonly #settings: Pick<SurehandInbox, Setting> = {};
  readonly #root = this.attachShadow({ mode: 'open' });
  #memory: Memory = { drafts: new Map() };
  #shown = new AbortController();
  #isSignedOut = false;

  static {
    for (const name of SETTINGS) {
      Object.defineProperty(this.prototype, name, {
        get(this: SurehandInbox): unknown {
          return this.#settings[name];
        },
        set(this: SurehandInbox, value: unknown): void {
          this.#set(name, value ?? undefined);
        },
      });
    }
  }

  constructor() {
    super();
    adoptStyle(this.#root, STYLE);
  }

  /** Clears the inbox and its drafts. Call it on sign-out, or when a `token` function gives another user's token that is no JWT. */
  reload(): void {
    this.#memory = { drafts: new Map() };
    this.#reopen();
  }

  connectedCallback(): void {
    takeEarlySettings<SurehandInbox>(this, SETTINGS);
    this.#reopen();
  }

  disconnectedCallback(): void {
    this.#reopen();
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (before === value) return;
    if (name === 'lang') this.#reopen();
    else this.#set(ATTRIBUTES[name as keyof typeof ATTRIBUTES], value ?? undefined);
  }

  #set(name: Setting, value: unknown): void {
    const before = this.#settings[name];
    if (before === value) return;
    Object.assign(this.#settings, { [name]: value });
    const isRenewal = name === 'token' && isSameUser(before, value);
    if (!isRenewal && ['token', 'client', 'url'].includes(name)) this.reload();
    else if (!isRenewal || this.#isSignedOut) this.#reopen();
  }

  /** Clears the screen now, and opens once the page has set all that it is setting. */
  #reopen(): void {
    this.#shown.abort();
    this.#root.replaceChildren();
    this.#isSignedOut = false;
    const { signal } = (this.#shown = new AbortController());
    queueMicrotask(() => !signal.aborted && this.isConnected && this.#open(signal));
  }

  #open(signal: AbortSignal): void {
    const { url = '', client, pollMs, labels, renderers = {} } = this.#settings;
    if (!client && !url) return;
    const memory = this.#memory;
    const token = async (): Promise<string> => {
      const { token: given } = this.#settings;
      const fresh = typeof given === 'function' ? await given() : given;
      const user = readUser(fresh) ?? memory.user;
      if (memory === this.#memory && user !== (memory.user ??= user)) this.reload();
      // A late retry of the last user's must not go out as the next.
      if (memory !== this.#memory) throw new Error('The user has changed.');
      return fresh ?? '';
    };
    const report = (error: unknown): void => {
      if (signal.aborted) return;
      this.#isSignedOut ||= (error as AgentError).status === 401;
      if (url) void warnDeveloper(this, url, error);
      this.dispatchEvent(new CustomEvent('surehand-error', { detail: { error }, bubbles: true }));
    };
    const locale = findLocale(this);
    this.#root.append(
      ...showDesk({
        client: client ?? createClient({ url, token, retries: 1 }),
        labels: chooseInboxLabels(locale, labels),
        pollMs: Number(pollMs) || undefined,
        ...{ locale, renderers, memory, signal, report },
      }),
    );
  }
}
