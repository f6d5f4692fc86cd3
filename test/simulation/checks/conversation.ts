import { FAREWELL } from '../actors/model.js';
import { InjectedError } from '../world/world.js';
import { pairsOf } from './views.js';

/** Each input that was accepted is in its session once, after those accepted before it was written. */
export function* inputsOnceInOrder({ chats }) {
  for (const { acts, transcript } of chats.filter(({ transcript }) => transcript)) {
    const texts = transcript.messages.map(({ text }) => text);
    const inputs = acts.filter(({ what }) => what.startsWith('Input'));
    for (const { what, acceptedAt } of inputs) {
      const count = texts.filter((text) => text === what).length;
      if (count > 1 || (acceptedAt && count === 0)) yield `${what} is there ${count} times.`;
    }
    for (const [earlier, later] of pairsOf(inputs)) {
      const { writtenAt } = inputs.find(({ what }) => what === later.what);
      const place = texts.indexOf(later.what);
      if (earlier.acceptedAt < writtenAt && place >= 0 && place < texts.indexOf(earlier.what)) {
        yield `${later.what} overtook ${earlier.what}.`;
      }
    }
  }
}

/** A message may be delivered again, but never after a later one. */
export function* deliveredInOrder({ chats }) {
  const numberOf = ({ text }) => Number(/Remark (\d+)/.exec(text)?.[1]);
  for (const { name, deliveries } of chats) {
    const distinct = deliveries.filter(({ id }, index) => id !== deliveries[index - 1]?.id);
    for (const [earlier, later] of pairsOf(distinct)) {
      if (earlier.id === later.id || numberOf(earlier) >= numberOf(later)) {
        yield `${name} was delivered "${later.text}" out of its order.`;
      }
    }
  }
}

/** Gemini would take every history that it was sent. */
export function* historyTaken({ refusedHistories }) {
  yield* refusedHistories;
}

/** After all that has happened in it, a session still answers. */
export function* answersNext({ end: { farewell = FAREWELL } }) {
  if (!farewell.endsWith(FAREWELL)) yield `The last message got: ${farewell}`;
}

/** Only forged tickets are refused. */
export function* onlyTicketsWake({ wakeups }) {
  for (const { isForged, wasTaken } of wakeups) {
    if (isForged === wasTaken) yield isForged ? 'A forged ticket woke.' : 'A ticket was refused.';
  }
}

/** A request or a job fails only by a fault that was injected. */
export function* noOwnErrors({ logs, struck }) {
  // A conflict is passed on when the store cannot be read back after it.
  const mayConflict = struck.has('store fails') || struck.has('store outage');
  const excuses = [
    InjectedError.mark,
    'is tried again: ',
    ...(mayConflict ? ['ConflictError'] : []),
  ];
  for (const line of logs) {
    const isFailure = line.includes('"A request failed"') || line.includes('"A job failed');
    if (isFailure && !excuses.some((excuse) => line.includes(excuse))) {
      yield JSON.parse(line).error.split('\n', 3).join(' ');
    }
  }
}
