import type { Call } from 'surehand/client';
import { chooseInboxLabels } from '../../../shared/inbox/labels.js';
import { showDecision, showSteps } from '../../../shared/inbox/show-parts.js';
import { make, showJson, showNote } from './dom.js';
import { showStack } from './stack-health.js';

type ShownCall = Call & { repairedArgs?: unknown; latencyMs?: number };

export type ShowCall = (call: ShownCall) => HTMLElement;

export const LABELS = chooseInboxLabels('en');

/** For calls in the order of a session. One that was approved was repaired when it asked. */
export function createCallShower(): ShowCall {
  const asked = new Map<string, ShownCall>();
  return (call) => {
    const key = JSON.stringify([call.name, call.args]);
    const { repairs, repairedArgs } = (call.repairs.length === 0 && asked.get(key)) || call;
    const shown = { ...call, repairs, repairedArgs };
    if (call.result.status === 'NeedsConfirmation') asked.set(key, shown);
    else asked.delete(key);
    return showCall(shown);
  };
}

function showCall(call: ShownCall): HTMLElement {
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
    ...decisions.map((decision) => showDecision(LABELS, decision)),
    showSteps(LABELS, call.steps),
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
