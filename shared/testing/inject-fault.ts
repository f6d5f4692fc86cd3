import { isDeepStrictEqual } from 'node:util';
import type { Action } from '../agent/actions/action.js';
import {
  failure,
  pending,
  unknownOutcome,
  type Envelope,
  type Outcome,
} from '../result/envelope.js';
import { bareResponse, type ToolResponse } from '../tool/protocol/protocol.js';
import { findCurrent } from '../tool/steps/journal.js';
import type { StepPart } from '../tool/steps/step-key.js';
import type { Silence } from '../toolbox/send-call.js';
import type { Courier, Errand } from './play-action.js';

/** `before` stops the effect. After `lost` and `crash` it has taken place, and nobody has heard. */
export type Fault = 'none' | 'before' | 'lost' | 'crash';

/** Without `step`, it is the handler of a tool that takes none. */
export interface Target {
  step?: string;
  part?: StepPart;
  /** The step that is made to fail, so that the undo is due. Without one, the handler is. */
  failing?: string;
  /** The step has `find`, whose result its undo must be able to use. */
  canFind?: boolean;
}

const MADE_TO_FAIL = failure('unavailable', 'It was made to fail, so that an undo is tried.');

/** Brings one fault to the first attempt at one effect, and holds the tool to what it claims. */
export function injectFault(
  fault: Fault,
  target: Target,
): { courier: Courier; judge: (action: Action) => void } {
  const finder = target.step === undefined ? 'recover' : 'find';
  let isInjected = fault === 'none';
  /** What the provider has answered, once the effect has been sent. */
  let made: Envelope | undefined;
  let isMissed = false;

  const isTarget = ({ order }: Errand): boolean =>
    fault !== 'none' && order?.step === target.step && order?.part === target.part;
  const read = (answer: ToolResponse | Silence): Envelope =>
    (typeof answer === 'string'
      ? undefined
      : target.step === undefined
        ? answer
        : answer.steps?.finding) ?? unknownOutcome();

  function judgeRun(again: Envelope): void {
    if (
      made?.status === 'Success' &&
      again.status === 'Success' &&
      isAnother(made.result, again.result, target)
    ) {
      throw new Error(
        `It claims to be idempotent, but gave ${JSON.stringify(made.result)} and then ${JSON.stringify(again.result)}. If the effect is the same, return only what stays the same.`,
      );
    }
    if (!made || !hasBegun(made)) made = again;
  }

  function judgeFinding(found: Envelope): void {
    if (!made && hasBegun(found)) {
      throw new Error(
        `Its ${finder} found something though nothing was made. If an earlier run left it, clear that in before().`,
      );
    }
    if (
      !made &&
      target.step !== undefined &&
      found.status === 'Error' &&
      found.error.code !== 'not_found'
    ) {
      throw new Error(
        'Its find gave a failure though nothing was made. For nothing it gives undefined, and if it cannot look, it throws.',
      );
    }
    if (!made || !hasBegun(made)) return;
    isMissed = !hasBegun(found) && made.status === 'Success';
    if (found.status === 'NoData' || (isMissed && found.status === 'Error'))
      throw new Error(`Its ${finder} missed what run had just made. A fake must show it at once.`);
  }

  const courier: Courier = async (errand, send, action) => {
    const isRun = errand.kind === 'send';
    if (isRun && target.failing !== undefined && errand.order?.step === target.failing)
      return report(MADE_TO_FAIL);
    if (!isTarget(errand)) {
      const answer = await send();
      const isUndoneLater = isRun && errand.order?.step === target.step && target.canFind;
      if (isUndoneLater && fault === 'lost' && read(answer).status === 'Success')
        return report(unknownOutcome());
      const failsAtEnd = target.part === 'undo' && target.failing === undefined;
      const hasReturned = typeof answer !== 'string' && answer.steps?.hasReturned;
      return failsAtEnd && hasReturned
        ? { ...bareResponse(MADE_TO_FAIL), steps: answer.steps }
        : answer;
    }
    const silence = target.step === undefined ? 'lost' : report(unknownOutcome());
    const isFirst = isRun && !isInjected;
    isInjected ||= isRun;
    if (isFirst && fault === 'before') return silence;

    const answer = await send();
    (isRun ? judgeRun : judgeFinding)(read(answer));
    if (!isFirst) return answer;
    // With a `find` that works, the life cycle would seldom put this claim to the test.
    const { canFind, isIdempotent } = (action.journal && findCurrent(action.journal)?.effort) ?? {};
    if (canFind && isIdempotent) judgeRun(read(await send()));
    return fault === 'crash' ? 'crash' : silence;
  };

  function judge({ standing, stage, journal }: Action): void {
    if (isMissed && stage === 'stuck')
      throw new Error(`Its ${finder} missed what run had just made: it threw, or gave no answer.`);
    if (journal?.problem) throw new Error(journal.problem);
    if (journal?.throws) throw new Error('Its handler throws between its steps.');
    if (fault === 'none' && stage === 'stuck') throw new Error('It gets stuck even so.');
    const { response } = standing ?? {};
    const reason = response?.status === 'Error' ? `: ${response.error.message}` : '.';
    if (fault === 'none' && !journal && response?.status === 'Error') {
      throw new Error(`The call fails before it has any effect${reason}`);
    }
    if (!isInjected)
      throw new Error(
        `This run did not come to that step, though the first did. Does before() reset everything? It ended as ${response?.status}${reason}`,
      );
  }
  return { courier, judge };
}

function report(finding: Outcome): ToolResponse {
  return { ...bareResponse(pending()), steps: { finding } };
}

function hasBegun({ status }: Envelope): boolean {
  return status === 'Success' || status === 'Pending';
}

/** An undo may say that nothing was left to do, so only a new text or number shows a second effect. */
function isAnother(first: unknown, second: unknown, { part }: Target): boolean {
  if (part !== 'undo') return !isDeepStrictEqual(first, second);
  const listValues = (value: unknown): unknown[] =>
    typeof value === 'object' && value !== null
      ? Object.values(value).flatMap(listValues)
      : [value];
  return listValues(second).some(
    (value) => value && value !== true && !listValues(first).includes(value),
  );
}
