import type { Envelope } from '../../shared/result/envelope.js';

export interface Call {
  name: string;
  args: Record<string, unknown>;
  outcome: Envelope;
}

/** What the stand-in says or calls next. */
export type Step = { text: string } | Omit<Call, 'outcome'>;
