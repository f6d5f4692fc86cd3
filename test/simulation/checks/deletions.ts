import type { Act, RunRecord } from '../world/record.js';

/** What was written before a deletion begins no effect, and gets no reply, after it. */
export function* notAfterDeletion(record: RunRecord) {
  const deletions = record.requests.filter(
    ({ method, answer }) => method === 'DELETE' && answer?.status === 204,
  );
  const isDeleted = (act: Act, time: number) =>
    deletions.some(
      (deletion) =>
        (deletion.path === '/user' || deletion.act.chat === act.chat) &&
        act.writtenAt < deletion.arrivedAt &&
        deletion.answer!.at < time,
    );

  const begun = new Set<string>();
  for (const { method, key, deed, request, asOf } of record.deliveries) {
    if (method !== 'call' || begun.has(key)) continue;
    begun.add(key);
    if (isDeleted(request.act, asOf)) yield `${deed} began after its session was deleted.`;
  }
  for (const { act, answer } of record.requests) {
    if (answer?.turn && isDeleted(act, answer.asOf)) {
      yield `${act.text ?? act.kind} was answered after its session was deleted.`;
    }
  }
}
