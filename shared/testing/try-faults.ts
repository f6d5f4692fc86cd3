import type { Action } from '../agent/actions/action.js';
import { readStatus } from '../agent/actions/receipts.js';
import type { Receipt } from '../api/agent-api.js';
import { rootLog, stringifyFields, type Log } from '../http/log.js';
import type { Tool } from '../tool/definition/tool.js';
import type { CallOptions, Sloppy } from './call-tool.js';
import { injectFault, type Fault, type Target } from './inject-fault.js';
import { playAction } from './play-action.js';
import { ensureTestStore } from './use-test-store.js';

const FAULTS = ['before', 'lost', 'crash'] as const;

const WORDS: Record<Fault, string> = {
  none: 'none',
  before: 'fails before the effect',
  lost: 'its answer is lost',
  crash: 'the agent crashes',
};

/** One run of the call. */
export interface FaultRun {
  /** The step's name, with "undo" before it for its undo. A tool without steps has its own name. */
  step: string;
  fault: Fault;
  /** Of the last receipt. */
  status: Receipt['status'];
  /** It waits for a person. */
  isStuck: boolean;
}

export interface FaultOptions extends CallOptions {
  /** Called ahead of each run, to reset your fakes. */
  before?: () => unknown;
  /** Called after each run. Throw if your fakes do not show what the status says. */
  after?: (run: FaultRun) => unknown;
}

/**
 * Runs a call through the agent's life cycle, first as it is and then with each fault at each step
 * and undo. It prints a table of the runs and gives them. It throws for a `find` or an `idempotent` that lies.
 *
 * @example
 * await tryFaults(moveDelivery, { orderId: 'A-17', day: '2030-01-31' }, {
 *   before: () => billing.reset(),
 *   after: () => expect(billing.charges.length).toBeLessThan(2),
 * });
 */
export async function tryFaults<Args>(
  tool: Tool<Args>,
  args: NoInfer<Args> | Sloppy = {},
  { before, after, ...options }: FaultOptions = {},
): Promise<FaultRun[]> {
  ensureTestStore();
  const { name, readOnly } = tool.manifest;
  if (readOnly) throw new Error(`${name} is read-only, so it has no effect to bring a fault to.`);
  const runs: FaultRun[] = [];

  async function play(fault: Fault, target: Target = {}): Promise<Action> {
    const step = `${target.part === 'undo' ? 'undo ' : ''}${target.step ?? name}`;
    await before?.();
    let logged = '';
    const note: Log['warn'] = (message, fields = {}) =>
      void (logged = `\nLast logged: ${message} ${stringifyFields(fields)}`);
    try {
      const { courier, judge } = injectFault(fault, target);
      const action = await playAction(tool, args, options, courier, {
        ...rootLog,
        info() {},
        warn: note,
        error: note,
      });
      judge(action);
      const status = action.standing ? readStatus(action.standing) : 'unknown';
      const run = { step, fault, status, isStuck: action.stage === 'stuck' };
      runs.push(run);
      await after?.(run);
      return action;
    } catch (cause) {
      const message = cause instanceof Error ? cause.message : String(cause);
      const table = runs.length > 0 ? `\n\n${formatRuns(runs)}` : '';
      throw new Error(
        `${name}, at "${step}", with the fault "${fault}": ${message}${logged}${table}`,
        {
          cause,
        },
      );
    }
  }

  const { steps } = (await play('none')).journal ?? {};
  const targets: Target[] = steps?.flatMap(({ name: step, run, undo, isRead }, index) => [
    ...(isRead ? [] : [{ step, part: 'run' } as const]),
    ...(undo && run.state === 'done'
      ? [{ step, part: 'undo', failing: steps[index + 1]?.name, canFind: run.canFind } as const]
      : []),
  ]) ?? [{}];
  for (const target of targets) for (const fault of FAULTS) await play(fault, target);
  console.log(formatRuns(runs));
  return runs;
}

function formatRuns(runs: FaultRun[]): string {
  const rows = runs.map(({ step, fault, status, isStuck }) => [
    step,
    WORDS[fault],
    `${status.replace('_', ' ')}${isStuck ? ', and stuck until a person decides' : ''}`,
  ]);
  const table = [['Step', 'Fault', 'Outcome'], ...rows];
  const widths = [0, 1].map((column) => Math.max(...table.map((row) => row[column]?.length ?? 0)));
  return table
    .map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  '))
    .join('\n');
}
