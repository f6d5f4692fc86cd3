import { findDeed, NEEDS_APPROVAL } from '../actors/deeds.js';
import type { ModelCall, RunRecord } from '../world/record.js';
import { callsFor, firstDeliveries, keptCalls, referenceIn } from './views.js';

/** Each summary and each effect is one that the model asked for, with its own prerequisite. */
export function* asAsked(record: RunRecord) {
  const deeds = [
    ...record.summaries.map(({ summary }) => findDeed(summary)),
    ...record.effects.map(({ deed }) => deed),
  ];
  for (const deed of deeds) {
    if (callsFor(record, deed).length === 0) yield `The model never asked for ${deed}.`;
  }
}

/** Effects go out one at a time, in the model's order. */
export function* inOrder(record: RunRecord) {
  for (const [exchange, firsts] of firstDeliveries(record)) {
    if (!exchange) continue;
    const asked = [...record.modelCalls.values()].filter((call) => call.exchange === exchange);
    let position = -1;
    for (const { deed } of firsts) {
      position = asked.findIndex((call, index) => index > position && call.deed === deed);
      if (position < 0) yield `${deed} was sent out of the model's order.`;
    }
  }
  for (const [index, { request, deed, sentAt }] of record.deliveries.entries()) {
    const rival = record.deliveries
      .slice(0, index)
      .find((other) => other.request === request && other.endedAt! > sentAt);
    if (rival) yield `${deed} raced with ${rival.deed}.`;
  }
}

/** An effect that needs no approval does not run behind one that was declined or is unknown. */
export function* heldBack(record: RunRecord) {
  const isBlocked = (call: ModelCall) =>
    call.step.slice(0, call.step.indexOf(call)).some(({ deed, told }) => deed && blocks(told));
  for (const { deed } of record.effects) {
    const calls = keptCalls(record).filter((call) => call.deed === deed);
    if (calls.length > 0 && !NEEDS_APPROVAL.includes(calls[0].name) && calls.every(isBlocked)) {
      yield `${deed} ran behind a call that was declined, cancelled or unknown.`;
    }
  }
}

/** What the model is told of an effect is so. */
export function* modelToldTruth(record: RunRecord) {
  for (const { id, deed, told } of record.modelCalls.values()) {
    const effect = record.effects.find(({ reference }) => reference === referenceIn(told));
    if (effect && effect.deed !== deed) yield `${id}, ${deed}, got the success of ${effect.deed}.`;
  }
  for (const { deed, happened } of record.effects) {
    const calls = keptCalls(record).filter((call) => call.deed === deed);
    if (happened && calls.length > 0 && calls.every(({ told }) => deniesEffect(told))) {
      yield `${deed} happened, and the model was told that it did not.`;
    }
  }
}

function blocks(told) {
  return told?.status === 'Unknown' || ['declined', 'cancelled'].includes(told?.error?.code);
}

function deniesEffect(told) {
  return told?.status === 'Error' && told.error && told.error.code !== 'internal';
}
