import type { Effort, Journal } from './journal.js';
import { stepKey } from './step-key.js';

/** How one step stands, with the keys to look for at its provider. */
export interface StepView {
  name: string;
  status:
    | 'begun'
    | 'pending'
    | 'in_doubt'
    | 'done'
    | 'failed'
    | 'undo_in_doubt'
    | 'undo_failed'
    | 'undone';
  key: string;
  /** Given once its undo has been tried. */
  undoKey?: string;
  /** The message of its failure, or of its undo's. */
  error?: string;
}

type Statuses = Record<Effort['state'], StepView['status']>;

const OF_RUN: Statuses = {
  ready: 'begun',
  doubt: 'in_doubt',
  pending: 'pending',
  done: 'done',
  failed: 'failed',
};
const OF_UNDO: Statuses = {
  ready: 'done',
  doubt: 'undo_in_doubt',
  pending: 'undo_in_doubt',
  done: 'undone',
  failed: 'undo_failed',
};

export function viewSteps({ steps }: Journal, idempotencyKey: string): StepView[] {
  const stateOf = ({ doubt, state }: Effort): Effort['state'] => (doubt ? 'doubt' : state);
  return steps.map(({ name, run, undo }) => {
    const key = stepKey(idempotencyKey, name, 'run');
    const refusal = undo?.refusal ?? run.refusal;
    const error = refusal?.status === 'Error' ? { error: refusal.error.message } : {};
    if (!undo || stateOf(undo) === 'ready')
      return { name, status: OF_RUN[stateOf(run)], key, ...error };
    return {
      name,
      status: OF_UNDO[stateOf(undo)],
      key,
      undoKey: stepKey(idempotencyKey, name, 'undo'),
      ...error,
    };
  });
}
