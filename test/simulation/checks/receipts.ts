import { findDeed } from '../actors/deeds.js';
import type { Chat, RunRecord } from '../world/record.js';
import { callsFor, referenceIn } from './views.js';

/** No receipt says `done` of what did not happen, or `not_done` of what did. */
export function* receiptsTrue(record: RunRecord) {
  const receipts = [...record.receipts, ...record.chats.flatMap(transcriptReceipts)];
  for (const deed of new Set(receipts.map(({ text }) => findDeed(text)))) {
    // A tool that gave no receipt and asked nothing has left code no words for its deed.
    if (!deed) continue;
    // A deed can be asked for several times, and a receipt does not say which time it is about.
    const happened = countHappened(record, deed);
    if (count(receipts, deed, ['done']) > happened) yield `A receipt says that ${deed} was done.`;
    if (count(receipts, deed, ['not_done']) > callsFor(record, deed).length - happened) {
      yield `A receipt says that ${deed} was not done.`;
    }
  }
}

/** The transcript has a receipt for all that was put to the person, or that a tool reported. */
export function* receiptsComplete(record: RunRecord) {
  for (const chat of record.chats) {
    if (!chat.farewell?.transcript) continue;
    const receipts = transcriptReceipts(chat);
    // Calls from before a deletion have gone with their receipts.
    const calls = record.lastHistories.get(chat.name)?.calls ?? [];
    for (const deed of new Set(calls.flatMap((call) => call.deed ?? []))) {
      const wasAsked = record.summaries.some(({ summary }) => findDeed(summary) === deed);
      const reported = new Set(
        calls.flatMap((call) => (call.deed === deed && referenceIn(call.told)) || []),
      );
      const owned = count(receipts, deed, ['done', 'unknown']);
      if (wasAsked && owned + count(receipts, deed, ['not_done']) === 0) {
        yield `${deed} was put to the person, and has no receipt.`;
      } else if (wasAsked && owned < countHappened(record, deed)) {
        yield `${deed} happened, and no receipt allows for that.`;
      } else if (count(receipts, deed, ['done']) < reported.size) {
        yield `${deed} succeeded, and has no receipt that says so.`;
      }
    }
  }
}

/** A receipt reaches the person in some turn's answer, even if its own turn was never answered. */
export function* receiptsSent(record: RunRecord) {
  for (const chat of record.chats) {
    if (record.cutOffChats.has(chat)) continue;
    for (const { id, text } of transcriptReceipts(chat)) {
      if (!record.receipts.some((sent) => sent.id === id)) yield `"${text}" was in no answer.`;
    }
  }
}

function transcriptReceipts({ farewell }: Chat) {
  return farewell?.transcript?.messages.flatMap(({ receipts = [] }) => receipts) ?? [];
}

function count(receipts: RunRecord['receipts'], deed: string, statuses: string[]) {
  const matching = receipts.filter(
    ({ status, text }) => statuses.includes(status) && text.includes(deed),
  );
  return new Set(matching.map(({ id }) => id)).size;
}

function countHappened({ effects }: RunRecord, deed: string) {
  return effects.filter((effect) => effect.deed === deed && effect.happened).length;
}
