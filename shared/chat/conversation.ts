import type { AgentError, Client, Session } from '../client/index.js';
import { mayPass, wait } from '../client/with-retries.js';
import {
  applyUpdate,
  emptyState,
  findStalled,
  hasArrived,
  isAnswered,
  isTakingTurn,
  labelFailure,
  type OwnTurn,
} from './chat-state.js';
import type { Emit } from './events.js';
import { requestTurn } from './request-turn.js';
import { chooseRetry, createTurn, isSameText, type SentTurn } from './sent-turn.js';
import { recall, remember } from './tab-memory.js';

const RECOVER_MS = 5000;

export interface ConversationOptions {
  client: Client;
  /** What the tab remembers it under. */
  name: string;
  sessionId?: string;
  sessionKey?: string;
  pollMs?: number;
  emit: Emit;
  onChange: () => void;
  /** The session has expired, or is not this user's. */
  onGone: () => void;
}

/** One user's one session. Once closed it draws, stores and sends nothing, whatever comes late. */
export class Conversation {
  state = emptyState();
  session?: Session;
  readonly #options: ConversationOptions;
  readonly #life = new AbortController();
  #watching?: AbortController;
  /** A turn that an outage cut off. It goes on by itself, once, when the agent is back. */
  #interrupted?: SentTurn;

  constructor(options: ConversationOptions) {
    this.#options = options;
  }

  async open(): Promise<void> {
    const { client, name, sessionKey } = this.#options;
    const memory = recall(name);
    const sessionId = this.#options.sessionId ?? (sessionKey ? undefined : memory.sessionId);
    this.session = sessionId ? client.session(sessionId) : undefined;
    this.state = { ...emptyState(), isLoading: Boolean(sessionId || sessionKey) };
    this.#emit('surehand-reset', { sessionId });
    if (!this.state.isLoading) this.state.unanswered = memory.sent ?? [];
    this.#changed();
    if (this.state.isLoading) await this.#load();
  }

  close(): void {
    this.#life.abort();
    this.#watching?.abort();
  }

  /** Gives `false` if the text was not taken, so that it can go back to its writer. */
  async send(text: string): Promise<boolean> {
    const { state } = this;
    if (!text.trim() || state.isLoading || isTakingTurn(state)) return false;
    // Written again after a reload or a failure, it must not count twice.
    const earlier = state.unanswered.find((sent) => isSameText(sent, text));
    return this.take({ ...(earlier ?? createTurn(state.messages, text)), text });
  }

  async answer(confirmationId: string, approve: boolean): Promise<void> {
    await this.take({ ...createTurn(this.state.messages), answer: { confirmationId, approve } });
  }

  /** Takes up a turn that was cut off. If only a new message can, that is `words`. */
  async resume(words: string): Promise<void> {
    if (findStalled(this.state)) await this.take(chooseRetry(this.state, words));
  }

  async loadOlder(): Promise<void> {
    const { state } = this;
    const cursor = state.nextCursor;
    try {
      const page = await this.session?.read({ cursor });
      if (!page || !cursor || state.nextCursor !== cursor) return;
      state.messages = [...page.messages, ...state.messages];
      state.nextCursor = page.nextCursor;
      this.#emit('surehand-read', { ...page, isOlder: true });
      this.#changed();
    } catch (error) {
      this.#fail(error, () => this.loadOlder());
    }
  }

  async withdraw(waitingId: string): Promise<void> {
    try {
      await this.session?.withdraw(waitingId);
    } catch (error) {
      // Staff may have answered first, which the next update shows.
      const hasEnded = ['waiting_not_found', 'not_with_staff', 'already_answered'];
      if (!hasEnded.includes((error as AgentError).code)) {
        this.#fail(error, () => this.withdraw(waitingId));
      }
    }
    void this.watch();
  }

  /** Follows the session between this page's own turns. */
  async watch(): Promise<void> {
    const { session, state } = this;
    const isStreaming = isTakingTurn(state) && state.turn?.phase !== 'done';
    if (!session || state.isLoading || isStreaming || this.#life.signal.aborted) return;
    this.#watching?.abort();
    const { signal } = (this.#watching = new AbortController());
    const options = { after: state.latestCursor, intervalMs: this.#options.pollMs, signal };
    try {
      for await (const update of session.watch(options)) {
        if (signal.aborted) return;
        applyUpdate(state, update);
        this.#changed();
        this.#emit('surehand-update', update);
        const sent = this.#interrupted;
        if (sent && (sent.answer ? state.turn : hasArrived(state, sent) && findStalled(state)))
          return void this.take(sent, { isLastTry: true });
      }
    } catch (error) {
      this.#fail(error, () => this.watch(), { recovers: true });
    }
  }

  pause(): void {
    if (!isTakingTurn(this.state)) this.#watching?.abort();
  }

  /** Sends a turn, or sends it again. Gives `false` if it was refused for good. */
  async take(sent: SentTurn, { isLastTry = false } = {}): Promise<boolean> {
    const { state } = this;
    if (isTakingTurn(state)) return false;
    const turn: OwnTurn = { ...sent, preview: '', receipts: [], phase: 'running' };
    this.#watching?.abort();
    this.#interrupted = undefined;
    // The notice of a message that a reload lost has been seen by now.
    state.unanswered = state.unanswered.filter(({ key, text }) => text && key !== sent.key);
    Object.assign(state, { turn, notice: undefined, failure: undefined });
    const open = async (): Promise<Session> => this.session ?? this.#begin();
    const error = await requestTurn(open, turn, this.#life.signal, this.#emit, this.#changed);
    const { code = '', status = 0 } = error ?? {};
    if (code === 'idempotency_key_reused')
      return this.take({ ...sent, ...createTurn(state.messages, sent.text) });

    const isRefused = ['confirmation_not_found', 'turn_expired'].includes(code) || status === 413;
    if (error) {
      if (isRefused || !sent.answer) state.turn = undefined;
      if (!isRefused && !sent.answer) state.unanswered.push({ ...sent, hasFailed: true });
      if (
        !isLastTry &&
        ['unreachable', 'unavailable', 'http_error'].includes(code) &&
        mayPass(status)
      )
        this.#interrupted = { ...sent, hasFailed: true };
      if (sent.answer && isRefused) this.#changed();
      else this.#fail(error, state.turn && (() => this.take(sent)));
    }
    void this.watch();
    return !isRefused && code !== 'session_not_found' && status !== 401;
  }

  async #load(): Promise<void> {
    const { state } = this;
    try {
      const detail = await (this.session ?? (await this.#begin())).read();
      // A press of the button may have overtaken a try that began by itself.
      if (state !== this.state || !state.isLoading) return;
      const memory = recall(this.#options.name);
      const { sent = [], isAsking } = memory.sessionId === detail.sessionId ? memory : {};
      const { nextCursor } = detail;
      Object.assign(state, { nextCursor, unanswered: sent, isAsking, failure: undefined });
      applyUpdate(state, detail);
      this.#emit('surehand-read', { ...detail, isOlder: false });
      this.#changed();
      const answering = sent.find((one) => one.answer && !isAnswered(state, one));
      void (answering ? this.take(answering) : this.watch());
    } catch (error) {
      if (state.isLoading) this.#fail(error, () => this.#load(), { recovers: true });
    }
  }

  async #begin(): Promise<Session> {
    this.session = await this.#options.client.createSession({ key: this.#options.sessionKey });
    this.#life.signal.throwIfAborted();
    this.#changed();
    this.#emit('surehand-session', { sessionId: this.session.id });
    return this.session;
  }

  #fail(error: unknown, retry?: () => unknown, { recovers = false } = {}): void {
    const { signal } = this.#life;
    if (signal.aborted) return;
    if ((error as AgentError).code === 'session_not_found') return this.#options.onGone();
    const label = labelFailure(error);
    if (label === 'signedOut') {
      // Whoever is at the screen now may not be the user whose messages these are.
      this.#watching?.abort();
      this.state = { ...emptyState(), isLoading: true };
      retry = () => this.open();
    }
    const { state } = this;
    const again = (): unknown => {
      state.failure = undefined;
      this.#changed();
      return retry?.();
    };
    const isNews = !recovers || state.failure?.label !== label;
    const failure = (state.failure = { label, retry: retry && again, recovers });
    this.#changed();
    if (isNews) this.#emit('surehand-error', { error: error as Error });
    if (!recovers || !mayPass((error as AgentError).status ?? 0)) return;
    void wait(this.#options.pollMs ?? RECOVER_MS, signal).then(
      () => state.failure === failure && !signal.aborted && retry?.(),
    );
  }

  readonly #changed = (): void => {
    if (this.#life.signal.aborted) return;
    const { isLoading, turn, unanswered, isAsking } = this.state;
    const sent = turn ? [...unanswered, turn] : unanswered;
    if (!isLoading) remember(this.#options.name, { sessionId: this.session?.id, sent, isAsking });
    this.#options.onChange();
  };

  readonly #emit: Emit = (name, detail) => {
    if (!this.#life.signal.aborted) this.#options.emit(name, detail);
  };
}
