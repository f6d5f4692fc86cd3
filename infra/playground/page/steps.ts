import type { StepView } from 'surehand/client';
import { make } from './dom.js';

/** Each step of an action, with the keys to look for at its provider. */
export function showSteps(steps: StepView[] | undefined): HTMLElement | undefined {
  const rows = steps?.map(({ name, status, key, undoKey, error }) =>
    make(
      'li',
      'row',
      make('span', '', name),
      make('span', `badge ${status}`, status.replaceAll('_', ' ')),
      make('code', 'muted', undoKey ? `${key}, undo ${undoKey}` : key),
      error && make('span', '', error),
    ),
  );
  return rows && make('ol', 'steps', ...rows);
}
