import { shorten } from '../../coerce/values.js';
import type { Receipt } from '../api.js';
import type { CallState } from '../conversation/conversation.js';
import { callId, type ResultEntry } from '../conversation/entry.js';
import { effectOf } from './effects.js';
import type { Manifests } from './order-calls.js';

const LONGEST_RECEIPT = 1000;

/** The status is always the log's. The words are the tool's, or else quote what the person saw. */
export function writeReceipt(
  call: CallState,
  outcome: Pick<ResultEntry, 'name' | 'result' | 'notRun'>,
  manifests: Manifests,
): Receipt | undefined {
  const { result, notRun } = outcome;
  if (result.status === 'NeedsConfirmation' || manifests.get(call.name)?.readOnly) return undefined;
  const status = effectOf(outcome, manifests) ?? 'not_done';
  const id = callId(call);
  if (result.receipt?.trim()) return { id, status, text: shorten(result.receipt, LONGEST_RECEIPT) };
  if (call.shownSummary === undefined) return undefined;
  const summary = shorten(call.shownSummary, LONGEST_RECEIPT);
  return { id, status, text: `${describe(status, notRun)}: "${summary}"` };
}

/** For an effect that has no receipt, in a turn whose reply nobody got. */
export function writeOwedReceipt(outcome: ResultEntry, manifests: Manifests): Receipt | undefined {
  const status = effectOf(outcome, manifests);
  if (!status || outcome.receipt || outcome.notRun) return undefined;
  const ending = status === 'done' ? 'was done' : 'may or may not have been done';
  return { id: callId(outcome), status, text: `Something that you asked for earlier ${ending}.` };
}

function describe(status: Receipt['status'], notRun: ResultEntry['notRun']): string {
  if (status === 'done') return 'Done, as you approved';
  if (status === 'unknown') return 'It is not known whether this was done';
  if (notRun === 'declined') return 'Not done, because you declined';
  return notRun === 'lapsed' ? 'Not done, because it was not approved' : 'Not done';
}
