import { createClient, type Client, type ClientOptions } from '../client/index.js';
import { Conversation } from './conversation.js';
import { createView } from './create-view.js';
import { Base, findLocale, takeEarlySettings } from './element.js';
import { chooseLabels, type ChatLabels } from './labels.js';
import { learnFeatures, type Learner } from './learn-features.js';
import { isSameUser } from './same-user.js';
import type { DisplayRenderer } from './show-parts.js';
import { recallGuest, remember, rememberGuest } from './tab-memory.js';
import { visit, visitWith, type Visitor } from './visitor.js';
import { warnDeveloper } from './warn-developer.js';

const ATTRIBUTES = {
  url: 'url',
  token: 'token',
  'session-key': 'sessionKey',
  'session-id': 'sessionId',
  'poll-ms': 'pollMs',
  'link-origins': 'linkOrigins',
} as const;
const LOOKS = ['labels', 'suggestions', 'renderers', 'linkOrigins'] as const;
const SETTINGS = [...new Set([...Object.values(ATTRIBUTES), 'client', ...LOOKS] as const)];
type Setting = (typeof SETTINGS)[number];

/**
 * A chat with an agent. Its events are in `ChatEvents`. Its language is that of the nearest `lang`.
 * A child with `slot="welcome"` replaces the words of the empty chat.
 *
 * @example
 * <surehand-chat url="https://example.com/agent" lang="es"></surehand-chat>
 * document.querySelector('surehand-chat').token = () => user.getIdToken();
 */
export class SurehandChat extends Base {
  static readonly observedAttributes = [...Object.keys(ATTRIBUTES), 'lang'];

  /** The agent's URL. Also an attribute. */
  declare url?: string;
  /** A bearer token, or a function that gives a fresh one. With none, the user is a guest if the agent takes them. Another user's clears the chat at once. */
  declare token?: ClientOptions['token'];
  /** Takes the place of `url` and `token`, and has its own locale. A new one clears the chat at once. */
  declare client?: Client;
  /** Gives a user the same session in every tab, where each tab would have its own. Attribute: `session-key`. */
  declare sessionKey?: string;
  /** Set it to open a session. It reads as the one that is open, if any. Attribute: `session-id`. */
  declare sessionId?: string;
  /** Between looks for news. By default 1 s while something is open, else 5 s. Attribute: `poll-ms`. */
  declare pollMs?: number;
  /** What the empty chat offers to say. */
  declare suggestions?: string[];
  /** Replaces any of the chat's own words. */
  declare labels?: Partial<ChatLabels>;
  /** By the `type` of a tool's display. `link` is built in, and any other type is left out. */
  declare renderers?: Record<string, DisplayRenderer>;
  /** Where a model's link may lead, besides this page's origin. Attribute: `link-origins`, with spaces between. */
  declare linkOrigins?: string[] | string;
  /** What the user is looking at, as JSON of up to 4,000 characters. It goes with each message. */
  declare page?: unknown;

  readonly #settings: Pick<SurehandChat, Setting> = {};
  readonly #view = createView(this.attachShadow({ mode: 'open' }), (text, files) =>
    this.send(text, files),
  );
  #features?: Learner;
  #conversation?: Conversation;
  #opening?: Promise<void>;
  #isDue = false;
  /** Counts changes of user, so that one's text never goes to the next. */
  #user = 0;

  static {
    for (const name of SETTINGS) {
      Object.defineProperty(this.prototype, name, {
        get(this: SurehandChat): unknown {
          return (name === 'sessionId' && this.#conversation?.session?.id) || this.#settings[name];
        },
        set(this: SurehandChat, value: unknown): void {
          this.#set(name, value ?? undefined);
        },
      });
    }
  }

  /** Sends a message as the user. Gives `false` if the chat could not take it, as during a turn. */
  async send(text: string, files: File[] = []): Promise<boolean> {
    const user = this.#user;
    for (let awaited; awaited !== this.#opening;) await (awaited = this.#opening);
    if (user !== this.#user) return false;
    let isTaken = false;
    try {
      // A retry tells of the page as it was.
      const { page } = JSON.parse(JSON.stringify({ page: this.page })) as { page?: unknown };
      return (isTaken = (await this.#conversation?.send({ text, files, page })) ?? false);
    } finally {
      if (!isTaken && user === this.#user) this.#view.composer.restore(text, files);
    }
  }

  /** Shows an empty chat, whose first message begins a session. It drops any `sessionKey`. */
  newSession(): void {
    this.#settings.sessionKey = undefined;
    this.#forgetSession();
  }

  /** Clears the chat and reads it again. Call it when a `token` function now speaks for another user. */
  reload(): void {
    this.#user++;
    this.#view.composer.clear();
    this.#reopen();
  }

  override focus(options?: FocusOptions): void {
    this.#view.composer.input.focus(options);
  }

  connectedCallback(): void {
    takeEarlySettings<SurehandChat>(this, SETTINGS);
    document.addEventListener('visibilitychange', this.#followVisibility);
    this.#reopen();
  }

  disconnectedCallback(): void {
    document.removeEventListener('visibilitychange', this.#followVisibility);
    this.#reopen();
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (before === value) return;
    if (name === 'lang') this.#reopen();
    else this.#set(ATTRIBUTES[name as keyof typeof ATTRIBUTES], value ?? undefined);
  }

  #set(name: Setting, value: unknown): void {
    const before = this[name];
    if (before === value) return;
    Object.assign(this.#settings, { [name]: value });
    if (name === 'client' || name === 'url') this.#features = undefined;
    if (LOOKS.some((look) => look === name)) {
      this.#view.clear();
      this.#draw();
    } else if (name === 'token' || name === 'client' || name === 'url') {
      if (name !== 'token' || !isSameUser(before, value)) this.reload();
      else if (this.#conversation?.state.failure?.label === 'signedOut') this.#reopen();
    } else if (name === 'sessionId' && !value) this.#forgetSession();
    else this.#reopen();
  }

  #forgetSession(notice?: 'lapsed'): void {
    this.#settings.sessionId = undefined;
    remember(this.#name(), {});
    rememberGuest(this.#name(), undefined);
    this.#reopen(notice);
  }

  /** Clears the screen now, and opens once the page has set all that it is setting. */
  #reopen(notice?: 'lapsed'): void {
    this.#conversation?.close();
    this.#conversation = undefined;
    this.#view.clear();
    this.#draw();
    if (this.#isDue) return;
    this.#isDue = true;
    this.#opening = Promise.resolve().then(() => {
      this.#isDue = false;
      return this.#open(notice);
    });
  }

  async #open(notice?: 'lapsed'): Promise<void> {
    const { url = '', client, sessionId, sessionKey, pollMs } = this.#settings;
    if (!(client || url) || !this.isConnected) return;
    // With no headers, a browser needs no preflight to ask.
    const features = (this.#features ??= learnFeatures(client ?? createClient({ url }), () =>
      this.#draw(),
    ));
    const learn = (): void => void features.ask().catch(() => {});
    learn();
    this.#conversation = new Conversation({
      visitor: client ? visitWith(client) : this.#visit(url, features),
      name: this.#name(),
      sessionId,
      sessionKey,
      pollMs: Number(pollMs) || undefined,
      emit: (name, detail) => {
        if (name === 'surehand-error' && url && 'error' in detail)
          void warnDeveloper(this, url, detail.error);
        if (name === 'surehand-update') learn();
        this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
      },
      onChange: () => this.#draw(),
      onGone: () => this.#forgetSession(recallGuest(this.#name()) && 'lapsed'),
    });
    await this.#conversation.open(notice);
  }

  #visit(url: string, features: Learner): Visitor {
    const user = this.#user;
    const readToken = async (): Promise<string> => {
      const { token } = this.#settings;
      const given = typeof token === 'function' ? await token() : token;
      // A late retry of the last user's must not go out as the next.
      if (user !== this.#user) throw new Error('The user has changed.');
      return given ?? '';
    };
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    const options = { url, locale: findLocale(this), timeZone };
    return visit(this.#name(), options, readToken, async () => (await features.ask()).guests);
  }

  #name(): string {
    return `${this.id} ${this.#settings.url ?? ''}`;
  }

  #draw(): void {
    const { suggestions = [], renderers = {}, linkOrigins: listed = [] } = this.#settings;
    const labels = chooseLabels(findLocale(this), this.#settings.labels);
    const linkOrigins = typeof listed === 'string' ? listed.split(/[\s,]+/) : listed;
    const filesPerMessage = this.#features?.known?.filesPerMessage ?? 0;
    this.#view.draw(this.#conversation, {
      labels,
      suggestions,
      renderers,
      linkOrigins,
      filesPerMessage,
    });
  }

  // Each look costs a read of the store, so a tab that nobody sees makes none.
  readonly #followVisibility = (): void => {
    if (document.hidden) this.#conversation?.pause();
    else void this.#conversation?.watch();
  };
}
