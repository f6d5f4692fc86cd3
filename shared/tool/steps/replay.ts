import { AsyncLocalStorage } from 'node:async_hooks';
import { success, unknownOutcome, type Outcome } from '../../result/envelope.js';
import type { Step, StepOptions } from '../definition/step.js';
import { checkOutcome } from '../invocation/check-outcome.js';
import type { Invocation } from '../invocation/invocation.js';
import type { Arguments } from '../invocation/read-arguments.js';
import {
  MOST_JOURNAL_BYTES,
  MOST_STEPS,
  type Assignment,
  type Order,
  type StepReport,
  type StepShape,
} from '../protocol/step-orders.js';
import { describeStep, openEffector, type Effector } from './attempt.js';
import { stepKey } from './step-key.js';
import { noteSteps } from './uses-steps.js';

// The handler gives up this early, so that the result of a step before it is not lost with it.
const HANDLER_SHARE_OF_TIMEOUT = 0.9;

const insideStep = new AsyncLocalStorage<Invocation>();

/** `outcome` is the handler's, and `error` what it threw. */
export type Replayed = { report: StepReport; outcome?: Outcome; error?: unknown };

/**
 * Runs the handler from its top, until it has carried out the order and come to its next step or its
 * end. A step that is not to give a result never resolves, so no `catch` of the handler's has a say.
 */
export function replay(
  invocation: Invocation,
  args: Arguments['parsed'],
  { done, order, isRepeat, plan }: Assignment,
): Promise<Replayed> {
  const { tool, manifest, context } = invocation;
  const results = new Map(done.map(({ name, result }) => [name, result]));
  const named = new Set<string>();
  const startedAt = Date.now();
  let finding: Outcome | undefined;
  let line = Promise.resolve();
  let [isOver, hasReturned] = [false, false];
  let timer: NodeJS.Timeout | undefined;

  return new Promise((resolve) => {
    function stop(report: StepReport, rest?: Omit<Replayed, 'report'>): void {
      isOver = true;
      clearTimeout(timer);
      resolve({ report: { finding, ...report }, ...rest });
    }
    function describeMisfit(reached: string): string {
      const expected = done.find(({ name }) => !named.has(name))?.name ?? order?.step;
      return `The handler no longer takes the steps that have begun: it came to ${reached}, and "${expected}" was due. It was redeployed, or goes by something outside its steps that has changed.`;
    }
    const hasCaughtUp = (): boolean => done.every(({ name }) => named.has(name));

    async function take(
      name: string,
      options: StepOptions,
      give: (result: unknown) => void,
    ): Promise<void> {
      const next = describeStep(name, options);
      if (named.has(name)) throw new Error(`Two steps are named "${name}".`);
      named.add(name);
      if (name !== order?.step && results.has(name))
        return give(structuredClone(results.get(name)));
      if (!hasCaughtUp() || (order && !finding && name !== order.step))
        throw new Error(describeMisfit(`"${name}"`));
      if (name !== order?.step) {
        if (named.size > MOST_STEPS) throw new Error(`A handler may take ${MOST_STEPS} steps.`);
        return stop({ next });
      }

      finding = await carryOut(
        order,
        openEffector(invocation, order, options, results.get(name)),
        next,
      );
      if (finding.status !== 'Success') return stop({});
      const isTooLarge =
        Buffer.byteLength(JSON.stringify([done, finding, plan])) > MOST_JOURNAL_BYTES;
      if (isTooLarge) finding = success(undefined);
      // It was undone or watched, and the handler has had its result before.
      if (results.has(name)) return stop({});
      if (isTooLarge) {
        throw new Error(
          `With that of "${name}", its steps' results pass ${MOST_JOURNAL_BYTES / 1000} kB. Return only what is needed.`,
        );
      }
      const leftMs =
        startedAt + manifest.timeoutSeconds * 1000 * HANDLER_SHARE_OF_TIMEOUT - Date.now();
      timer = setTimeout(
        () => stop({ hasThrown: true }, { error: new Error('The handler hung between steps.') }),
        leftMs,
      );
      give(structuredClone(finding.result));
    }

    async function carryOut(
      { step, part, verb }: Order,
      effector: Effector,
      shape: StepShape,
    ): Promise<Outcome> {
      // Nothing would tell an undo that is gone from one that has worked.
      if (!shape[part] || !effector[verb])
        throw new Error(`The step "${step}" has lost its ${shape[part] ? verb : part}.`);
      if (isRepeat && !shape[part].isIdempotent)
        throw new Error(`The step "${step}" is in doubt, and is no longer idempotent.`);
      // Its caller has stopped waiting, and may have gone on without it.
      if (context.signal.aborted) return unknownOutcome();
      const found = await insideStep
        .run(invocation, async () => effector[verb]?.())
        .catch((error: unknown) => context.log.warn('A step threw', { step, part, verb, error }));
      const outcome = found ?? unknownOutcome();
      context.log.info('Step finished', {
        step,
        part,
        verb,
        status: outcome.status,
        key: stepKey(context.idempotencyKey, step, part),
      });
      return outcome;
    }

    const step = (name: string, options: StepOptions): Promise<unknown> => {
      if (tool.readOnly) throw new Error('A readOnly tool takes no steps.');
      if (hasReturned)
        context.log.error('A step came after its handler had returned, and is not run. Await it', {
          step: name,
        });
      noteSteps(tool);
      if (insideStep.getStore() === invocation)
        throw new Error('A step cannot be taken inside another.');
      return new Promise((give) => {
        line = line
          .then(() => (isOver ? undefined : take(name, options, give)))
          .catch((error: Error) => stop({ problem: error.message }));
      });
    };

    async function runFromTop(): Promise<void> {
      const answer = await Promise.allSettled([
        (async () => tool.run(args, { ...context, step: step as Step, plan }))(),
      ]);
      // A step that the handler did not wait for still counts.
      for (let last; last !== line; await last) last = line;
      const [settled] = answer;
      if (settled.status === 'rejected') throw settled.reason;
      const outcome = checkOutcome(settled.value, tool);
      if (!hasCaughtUp() || (order && !finding))
        return stop({ problem: describeMisfit('its end') });
      if (named.size > 0 && (outcome.status === 'Pending' || outcome.status === 'Unknown')) {
        return stop({ problem: 'In a handler with steps, only a step can be pending or unknown.' });
      }
      hasReturned = true;
      stop({ hasReturned }, { outcome });
    }
    runFromTop().catch((error: unknown) => stop({ hasThrown: true }, { error }));
  });
}
