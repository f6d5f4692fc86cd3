import type { Call } from 'surehand/client';
import { showDecision } from './decisions.js';
import { make, showJson, showNote } from './dom.js';
import { showStack } from './stack-health.js';
import { showSteps } from './steps.js';

export function showCall(call: Call & { repairedArgs?: unknown; latencyMs?: number }): HTMLElement {
  const { name, args, repairs, repairedArgs, result, decisions = [], latencyMs } = call;
  const column = (label: string, value: unknown): HTMLElement =>
    make('div', '', showNote(label), showJson(value));
  const envelope = make('details', '', make('summary', 'muted', 'Envelope'), showJson(result));
  envelope.open = result.status === 'Error' || result.status === 'Unknown';
  return make(
    'div',
    'card call',
    make(
      'div',
      'row',
      make('strong', '', name),
      make('span', `badge ${result.status}`, result.status),
      latencyMs !== undefined && showNote(`${latencyMs} ms`),
    ),
    ...decisions.map(showDecision),
    showSteps(call.steps),
    make(
      'div',
      'pair',
      column('As sent', args),
      repairs.length > 0 && repairedArgs !== undefined && column('Repaired', repairedArgs),
    ),
    repairs.length > 0 &&
      make(
        'div',
        'row',
        ...repairs.map(({ path, rule }) => make('code', 'badge', path ? `${path}: ${rule}` : rule)),
      ),
    result.status === 'Error' && showStack(result.error.message),
    envelope,
  );
}
