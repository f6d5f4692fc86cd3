import type { Message } from 'surehand/client';
import { createCallShower } from './call-card.js';
import { showNote } from './dom.js';
import { createTurn, type TimelineTurn } from './timeline-turn.js';

const EMPTY = "Each turn's model steps and tool calls appear here, if the agent trusts the caller.";

/** One session's turns, newest first, from its stream and from its stored messages. */
export class Timeline {
  readonly #list: HTMLElement;
  readonly #showCall = createCallShower();
  /** This page's latest turn. It has no name until its message is stored, with cards hidden. */
  #own?: { id: string; turn: TimelineTurn; isNamed: boolean };
  #asked = 'An earlier turn';
  /** Where the calls of the next stored reply go. */
  #answering?: TimelineTurn;

  constructor(list: HTMLElement) {
    this.#list = list;
    list.replaceChildren(showNote(EMPTY));
  }

  get ownTurn(): TimelineTurn | undefined {
    return this.#own?.turn;
  }

  /** A turn that is tried again keeps its place. */
  begin(id: string): void {
    if (this.#own?.id !== id) this.#own = { id, turn: this.#add('This turn'), isNamed: false };
  }

  addStored(messages: Message[]): void {
    for (const { role, text, calls = [] } of messages) {
      if (role === 'model') {
        if (calls.length > 0) (this.#answering ??= this.#add(this.#asked)).complete(calls);
        continue;
      }
      // It tells how a call that waited has ended.
      if (role === 'event' && calls.length > 0) this.#add(`Later: ${text}`).complete(calls);
      if (role !== 'user') continue;
      [this.#asked, this.#answering] = [text, undefined];
      if (!this.#own || this.#own.isNamed) continue;
      this.#own.isNamed = true;
      this.#answering = this.#own.turn;
      this.#answering.rename(text);
    }
  }

  addOlder(messages: Message[]): void {
    let asked = 'An earlier turn';
    const older: HTMLElement[] = [];
    const showCall = createCallShower();
    for (const { role, text, calls = [] } of messages) {
      if (role === 'user') asked = text;
      if (calls.length === 0) continue;
      const turn = createTurn(role === 'event' ? `Later: ${text}` : asked, showCall);
      turn.complete(calls);
      older.unshift(turn.element);
    }
    if (older.length > 0) this.#list.querySelector(':scope > .muted')?.remove();
    this.#list.append(...older);
  }

  #add(title: string): TimelineTurn {
    this.#list.querySelector(':scope > .muted')?.remove();
    for (const earlier of this.#list.querySelectorAll<HTMLDetailsElement>('.turn'))
      earlier.open = false;
    const turn = createTurn(title, this.#showCall);
    turn.element.open = true;
    this.#list.prepend(turn.element);
    return turn;
  }
}
