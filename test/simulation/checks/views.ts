// Readings of the record that several checks share.
import type { Delivery, RunRecord } from '../world/record.js';

export function callsFor({ modelCalls }: RunRecord, deed?: string) {
  return [...modelCalls.values()].filter((call) => call.deed === deed);
}

/** The calls of each chat's last history. A crash can undo what the model was told before that. */
export function keptCalls({ lastHistories }: RunRecord) {
  return [...lastHistories.values()].flatMap(({ calls }) => calls);
}

/** The first delivery of each key, in order, by the exchange in which the model asked for it. */
export function firstDeliveries(record: RunRecord) {
  const byExchange = new Map<string | undefined, Delivery[]>();
  const keys = new Set<string>();
  for (const delivery of record.deliveries) {
    if (keys.has(delivery.key)) continue;
    keys.add(delivery.key);
    const exchange = callsFor(record, delivery.deed)[0]?.exchange;
    byExchange.set(exchange, [...(byExchange.get(exchange) ?? []), delivery]);
  }
  return byExchange;
}

export function referenceIn(envelope) {
  return envelope?.status === 'Success' ? envelope.result?.reference : undefined;
}
