// A call's marks are digests of what it means, so that two calls can be compared from the log.
import type { ToolPlan } from '../../tool/protocol/protocol.js';
import { digest } from '../../values/digest.js';
import { foldSpelling } from '../../values/json.js';
import type { Given } from '../actions/action.js';
import type { CallState } from '../conversation/conversation.js';
import type { Marks } from '../conversation/entry.js';
import { blind } from '../storage/seal.js';

type Marked = Pick<CallState, 'name' | 'marks'> & { args?: unknown };

export function markCall(
  call: CallState,
  { state, prerequisites }: Given,
  grounds: (CallState | undefined | null)[],
  { input, parsedDigest, objection }: ToolPlan,
): Marks {
  const written = Object.entries({ ...state, ...(call.args as object) });
  return {
    written: digest(Object.fromEntries(written.map(([key, value]) => [foldSpelling(key), value]))),
    input: input && digest({ ...state, ...input }),
    // It may cover a card or a code.
    parsed: parsedDigest && blind('digest', parsedDigest),
    grounds: grounds.map((source) => {
      const { parsed, input, written, grounds } = source?.marks ?? {};
      return source === null
        ? null
        : digest(written ? [parsed ?? input ?? written, grounds] : source?.args);
    }),
    basis: digest(prerequisites),
    summary: objection?.status === 'NeedsConfirmation' ? digest(objection.summary) : undefined,
  };
}

export function hasSameInput(first: Marked, second: Marked): boolean {
  if (first.name !== second.name) return false;
  const [one, other] = [first.marks, second.marks];
  // Format 1 kept no marks.
  if (!one || !other) return digest(first.args) === digest(second.args);
  if (one.parsed !== undefined && one.parsed === other.parsed) return true;
  return one.input && other.input ? one.input === other.input : one.written === other.written;
}

/** The same input means something else once a prerequisite has been called with another. */
export function hasSameGrounds({ marks: one }: Marked, { marks: other }: Marked): boolean {
  return (one?.grounds ?? []).every((ground, at) => {
    const rival = other?.grounds[at];
    return !ground || !rival || ground === rival;
  });
}
