import type { Call, ClientEvent } from 'surehand/client';
import { maskPlaceholders } from '../../../shared/chat/card-text.js';
import { showDecision } from '../../../shared/inbox/show-parts.js';
import { LABELS, type ShowCall } from './call-card.js';
import { make, showNote } from './dom.js';
import { explainCall } from './stack-health.js';

export interface TimelineTurn {
  element: HTMLDetailsElement;
  show(event: ClientEvent): void;
  /** Adds those of the turn's calls that no stream brought, as after a lost connection. */
  complete(calls: Call[]): void;
  rename(title: string): void;
}

export function createTurn(title: string, showCall: ShowCall): TimelineTurn {
  const heading = make('summary', '', maskPlaceholders(title));
  const element = make('details', 'turn', heading);
  /** By the stream's ids, or by position for a call that no stream brought. */
  const shown = new Map<string, { place: HTMLElement; name?: string }>();

  function put(id: string, place: HTMLElement, name?: string): void {
    const earlier = shown.get(id)?.place;
    if (earlier) earlier.replaceWith(place);
    else element.append(place);
    shown.set(id, { place, name });
  }

  function complete(calls: Call[]): void {
    const names = [...shown.values()].map(({ name }) => name);
    for (const { place, name } of shown.values()) if (!name) place.remove();
    for (const [position, call] of calls.entries()) {
      const index = names.indexOf(call.name);
      if (index >= 0) names.splice(index, 1);
      else put(`stored ${position}`, showCall(call), call.name);
    }
  }

  function show(event: ClientEvent): void {
    if (event.type === 'retry') element.append(showNote('The connection was lost. Asking again…'));
    if (event.type === 'step') {
      const { inputTokens, outputTokens, thinkingTokens } = event.usage;
      const tokens = `${inputTokens} tokens in, ${outputTokens + thinkingTokens} out`;
      element.append(showNote(`Model step · ${event.latencyMs} ms · ${tokens}`));
    }
    if (event.type === 'decision') element.append(showDecision(LABELS, event));
    if (event.type === 'call') put(event.id, showNote(`Calling ${event.name}…`));
    if (event.type === 'result') {
      const card = showCall(event);
      put(event.id, card, event.name);
      void explainCall(card, event);
    }
    if (event.type === 'done') complete(event.calls);
  }

  return {
    element,
    show,
    complete,
    rename: (text) => (heading.textContent = maskPlaceholders(text)),
  };
}
