// When two calls are the same call. Only those since the user's last message are compared.
import { digest } from '../../tool/digest.js';
import type { ToolPlan } from '../../tool/protocol.js';
import {
  callsOf,
  outcomeOf,
  type CallState,
  type Conversation,
} from '../conversation/conversation.js';
import type { Logged, Marks, ResultEntry } from '../conversation/entry.js';
import { effectOf } from './effects.js';
import { findSource, type Manifests } from './order-calls.js';

export type MarkedCall = CallState & { marks: Marks };
type EndedCall = CallState & { outcome: Logged<ResultEntry> };

/** The same input means something else once a prerequisite has been called with another. */
export function markCall(
  call: CallState,
  { input, parsedDigest, state }: Omit<ToolPlan, 'objection'> & { state: object },
  { lastStep, exchanges }: Conversation,
  manifests: Manifests,
): Marks {
  const grounds = (manifests.get(call.name)?.after ?? []).map((prerequisite) => {
    const source =
      findSource(lastStep?.calls ?? [], call, prerequisite) ??
      exchanges.flatMap(callsOf).findLast(({ name }) => name === prerequisite);
    const marks = source?.marks;
    return marks ? [marks.parsed ?? marks.input ?? marks.written, marks.grounds] : source?.args;
  });
  return {
    written: digest({ ...state, ...(call.args as object) }),
    input: input && digest({ ...state, ...input }),
    parsed: parsedDigest,
    grounds: digest(grounds),
  };
}

/**
 * The effect that a call would only repeat. One that another effect has followed may be meant
 * again (on, off, on), unless its outcome is unknown or the model is repeating a whole step.
 */
export function findRepeated(
  call: MarkedCall,
  conversation: Conversation,
  manifests: Manifests,
): ResultEntry | undefined {
  const effects = listEnded(conversation).filter(({ outcome }) => effectOf(outcome, manifests));
  const inDoubt = effects.filter(({ outcome }) => effectOf(outcome, manifests) === 'unknown');
  const last = effects.findLast(({ outcome }) => !outcome.notRun);
  const latest = effects.filter((effect) =>
    last?.step === call.step ? effect === last : effect.step === last?.step,
  );
  return [...inDoubt, ...latest].find((effect) => isSame(call, effect))?.outcome;
}

export function wasDeclined(call: MarkedCall, conversation: Conversation): boolean {
  return listEnded(conversation).some(
    (earlier) => earlier.outcome.notRun === 'declined' && isSame(call, earlier),
  );
}

/** In the order in which they ended. */
function listEnded({ exchanges }: Conversation): EndedCall[] {
  return callsOf(exchanges.at(-1))
    .flatMap((call) => {
      const outcome = outcomeOf(call);
      return outcome ? [{ ...call, outcome }] : [];
    })
    .sort((first, second) => first.outcome.sequence - second.outcome.sequence);
}

function isSame({ name, args, marks }: MarkedCall, earlier: CallState): boolean {
  if (name !== earlier.name) return false;
  // Format 1 kept no marks.
  if (!earlier.marks) return digest(args) === digest(earlier.args);
  const { written, input, parsed, grounds } = earlier.marks;
  if (marks.grounds !== grounds) return false;
  if (!marks.input || !input) return marks.written === written;
  return marks.input === input || (parsed !== undefined && marks.parsed === parsed);
}
