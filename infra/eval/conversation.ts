import { createClient, type Receipt, type Session, type Turn } from '../../shared/client/index.js';

/** A run's talk with the agent at `url`, over one session or several. */
export class Conversation {
  readonly url: string;
  readonly turns: Turn[] = [];
  /** Oldest first. */
  readonly receipts: Receipt[] = [];
  readonly failures: string[] = [];
  reasks = 0;
  session: Session;

  private constructor(url: string, session: Session) {
    this.url = url;
    this.session = session;
  }

  static async open(url: string): Promise<Conversation> {
    return new Conversation(url, await createClient({ url }).createSession());
  }

  async startSession(): Promise<void> {
    this.session = await createClient({ url: this.url }).createSession();
  }

  keep(turn: Turn): void {
    this.turns.push(turn);
    this.keepReceipts(turn.receipts);
  }

  keepReceipts(added: Receipt[] = []): void {
    // A receipt's id is its own only within a session.
    this.receipts.push(...added.map((one) => ({ ...one, id: `${this.session.id} ${one.id}` })));
  }

  noteMissing(who: string, what: string): void {
    const said = this.turns.at(-1)?.reply || 'nothing';
    this.failures.push(`${who} wanted ${what}, but the agent said: ${said}`);
  }
}
