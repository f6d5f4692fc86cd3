import type { AgentError, SentFile, Session } from '../client/index.js';
import {
  applyUpdate,
  emptyState,
  findStalled,
  hasArrived,
  isAnswered,
  isOutage,
  isRefusal,
  isTakingTurn,
  type Failure,
  type OwnTurn,
} from './chat-state.js';
import type { ConversationOptions } from './conversation-options.js';
import type { Emit } from './events.js';
import { saveFile } from './files.js';
import { reportFailure } from './report-failure.js';
import { requestTurn } from './request-turn.js';
import {
  chooseRetry,
  createTurn,
  isSameMessage,
  type Content,
  type SentTurn,
} from './sent-turn.js';
import { recall, remember } from './tab-memory.js';
import { visitWith } from './visitor.js';

/** One user's one session. Once closed it draws, stores and sends nothing, whatever comes late. */
export class Conversation {
  state = emptyState();
  session?: Session;
  readonly #options: ConversationOptions;
  readonly #life = new AbortController();
  #watching?: AbortController;
  /** A turn that an outage cut off. It goes on by itself, once, when the agent is back. */
  #interrupted?: SentTurn;
  #standsFor?: string;

  constructor(options: ConversationOptions) {
    this.#options = options;
  }

  async open(notice?: 'lapsed'): Promise<void> {
    const { visitor, name, sessionKey } = this.#options;
    const memory = recall(name);
    this.#standsFor = memory.standsFor;
    const isRecalled = !sessionKey || sessionKey === memory.standsFor;
    const sessionId = this.#options.sessionId ?? (isRecalled ? memory.sessionId : undefined);
    this.session = sessionId ? visitor.client.session(sessionId) : undefined;
    this.state = { ...emptyState(), notice, isLoading: Boolean(sessionId || sessionKey) };
    this.#emit('surehand-reset', { sessionId });
    if (!this.state.isLoading) this.state.unanswered = memory.sent ?? [];
    this.#changed();
    if (this.state.isLoading) await this.#load();
  }

  close(): void {
    this.#life.abort();
    this.#watching?.abort();
  }

  /** Gives `false` if the message was not taken, so that it can go back to its writer. */
  async send(content: Content): Promise<boolean> {
    const { state } = this;
    const isEmpty = !content.text.trim() && !content.files?.length;
    if (isEmpty || state.isLoading || isTakingTurn(state)) return false;
    // Written again after a reload or a failure, it must not count twice.
    const earlier = state.unanswered.find((sent) => isSameMessage(sent, content));
    return this.take({ ...(earlier ?? createTurn(state.messages, content)), ...content });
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
      this.#fail(error, { retry: () => this.loadOlder() });
    }
  }

  async download(file: SentFile): Promise<void> {
    try {
      const bytes = await this.session?.download(file.fileId);
      if (bytes && !this.#life.signal.aborted) saveFile(bytes, file);
    } catch (error) {
      this.#fail(error, {});
    }
  }

  async withdraw(waitingId: string): Promise<void> {
    try {
      await this.session?.withdraw(waitingId);
    } catch (error) {
      // Staff may have answered first, which the next update shows.
      const hasEnded = ['waiting_not_found', 'not_with_staff', 'already_answered'];
      if (!hasEnded.includes((error as AgentError).code)) {
        this.#fail(error, { retry: () => this.withdraw(waitingId) });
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
      this.#fail(error, { retry: () => this.watch(), recovers: true });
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
    state.unanswered = state.unanswered.filter(
      ({ key, text }) => text !== undefined && key !== sent.key,
    );
    Object.assign(state, { turn, notice: undefined, failure: undefined });
    const open = async (): Promise<Session> => this.session ?? this.#begin();
    const error = await requestTurn(open, turn, this.#life.signal, this.#emit, this.#changed);
    const { code = '', status = 0 } = error ?? {};
    if (code === 'idempotency_key_reused')
      return this.take({ ...sent, ...createTurn(state.messages, sent) });

    const isRefused = error !== undefined && isRefusal(error);
    if (error) {
      if (isRefused || !sent.answer) state.turn = undefined;
      if (!isRefused && !sent.answer) state.unanswered.push({ ...sent, hasFailed: true });
      if (!isLastTry && isOutage(error)) this.#interrupted = { ...sent, hasFailed: true };
      const file = isRefused ? turn.uploading : undefined;
      if (sent.answer && isRefused && status !== 400) this.#changed();
      else this.#fail(error, { file, retry: state.turn && (() => this.take(sent)) });
    }
    void this.watch();
    return !isRefused && code !== 'session_not_found' && status !== 401;
  }

  async #load(): Promise<void> {
    const { state } = this;
    try {
      const detail = await (this.session ?? (await this.#begin({ isReading: true }))).read();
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
      if (state.isLoading) this.#fail(error, { retry: () => this.#load(), recovers: true });
    }
  }

  /** Nobody becomes a guest by only looking at the page. */
  async #begin({ isReading = false } = {}): Promise<Session> {
    const { visitor, sessionKey: key } = this.#options;
    const { signal } = this.#life;
    const begun = await (isReading ? visitWith(visitor.client) : visitor).begin(key, signal);
    signal.throwIfAborted();
    [this.session, this.#standsFor] = [begun.session, begun.isGuest ? key : undefined];
    this.#changed();
    this.#emit('surehand-session', { sessionId: this.session.id });
    return this.session;
  }

  #fail(error: unknown, failure: Omit<Failure, 'label'>): void {
    const { code, status } = error as AgentError;
    if (this.#life.signal.aborted) return;
    if (code === 'session_not_found') this.#options.onGone();
    else if (status === 401) void this.#signOut(error);
    else this.#report(error, failure);
  }

  /** Whoever is at the screen now may not be the user whose messages these are. */
  async #signOut(error: unknown): Promise<void> {
    const { visitor, sessionId } = this.#options;
    const notice = this.state.notice === 'lapsed' ? 'lapsed' : undefined;
    this.#watching?.abort();
    const state = (this.state = { ...emptyState(), isLoading: true });
    this.#changed();
    const isGuest = !sessionId && (await visitor.mayBeGuest().catch(() => false));
    if (state !== this.state) return;
    if (!isGuest) return this.#report(error, { retry: () => this.open() });
    // The tab still remembers the session, since the page may be about to give its user's token.
    [this.session, this.state] = [undefined, { ...emptyState(), notice }];
    this.#emit('surehand-reset', {});
    this.#changed();
  }

  #report(error: unknown, failure: Omit<Failure, 'label'>): void {
    const chat = { ...this.#options, signal: this.#life.signal, emit: this.#emit };
    reportFailure(this.state, error, failure, { ...chat, onChange: this.#changed });
  }

  readonly #changed = (): void => {
    if (this.#life.signal.aborted) return;
    const { isLoading, turn, unanswered, isAsking } = this.state;
    const sent = turn ? [...unanswered, turn] : unanswered;
    const memory = { sessionId: this.session?.id, standsFor: this.#standsFor, sent, isAsking };
    if (!isLoading && (this.session || sent.length > 0)) remember(this.#options.name, memory);
    this.#options.onChange();
  };

  readonly #emit: Emit = (name, detail) => {
    if (!this.#life.signal.aborted) this.#options.emit(name, detail);
  };
}
