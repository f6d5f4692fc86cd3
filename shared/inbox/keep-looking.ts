import { make } from '../chat/dom.js';
import type { AgentError } from '../client/index.js';
import { mayPass } from '../client/with-retries.js';
import type { Desk } from './desk.js';
import { showFailure } from './show-parts.js';

export interface Lookout {
  /** Shows why the last look failed. */
  element: HTMLElement;
  lookNow: () => void;
}

/** Looks now, and again after each pause. A refusal stops it until somebody tries again. */
export function keepLooking(desk: Desk, pauseMs: () => number, look: () => Promise<void>): Lookout {
  const element = make('div', 'list');
  let timer: ReturnType<typeof setTimeout> | undefined;
  let looks = Promise.resolve();
  let shown: string | undefined;

  async function lookOnce(): Promise<void> {
    clearTimeout(timer);
    if (desk.signal.aborted) return;
    try {
      await look();
      element.replaceChildren();
      shown = undefined;
    } catch (error) {
      const { status = 0, message } = error as AgentError;
      // Drawing the same again would lose the focus, and be read out again.
      if (message !== shown) element.replaceChildren(showFailure(desk, error, lookNow));
      shown = message;
      if (!mayPass(status)) return;
    }
    pause();
  }

  function pause(): void {
    // Each look costs reads of the store, so a tab that nobody sees makes none.
    timer = setTimeout(
      () => (document.hidden && !desk.signal.aborted ? pause() : lookNow()),
      pauseMs(),
    );
  }

  function lookNow(): void {
    looks = looks.then(lookOnce);
  }

  lookNow();
  return { element, lookNow };
}
