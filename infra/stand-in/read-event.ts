import type { Content } from '@google/genai';
import type { Call } from './call.js';
import { readParts } from './read-parts.js';

const eventHeading = '[Event, not written by the user]\n';
const newsLead = 'An earlier call has news: ';

/** A backend's text, or what became of an earlier call. */
export type Event = { text: string } | { call: Call };

export function readEvent(content: Content | undefined): Event | undefined {
  const whole = readParts(content?.parts ?? []).text;
  if (content?.role === 'model' || !whole.startsWith(eventHeading)) return undefined;
  const text = whole.slice(eventHeading.length);
  const call = text.startsWith(newsLead) && readCall(text.slice(newsLead.length));
  return call ? { call } : { text };
}

function readCall(json: string): Call | undefined {
  try {
    const { name, args, result } = JSON.parse(json) as Call & { result?: Call['outcome'] };
    return typeof name === 'string' && result?.status ? { name, args, outcome: result } : undefined;
  } catch {
    // A backend's own text may begin with the same words.
    return undefined;
  }
}
