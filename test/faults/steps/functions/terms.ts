// What the tool, the service and the audit agree on.

export const STEPS = ['hold', 'charge', 'ship'] as const;
export const SETTLE_SECONDS = 3;

export interface Effect {
  id: string;
  order: string;
  step: (typeof STEPS)[number];
  /** The id of the effect that this one reverses. */
  undoes?: string;
  reference: string;
}

/** It names the effects, so a result that was mixed up or made up shows in the audit. */
export const describeDone = (effects: Effect[]) => `Placed as ${effects.map(({ id }) => id)}.`;
