// The APIs that the README's tool stands on. It is compiled, and never run.
import type { Failure, Money } from 'surehand';

export declare const billing: {
  charge(fee: Money, reference: string): Promise<{ id: string } | Failure>;
  find(reference: string): Promise<{ id: string } | undefined>;
  refund(chargeId: string): Promise<void>;
};

export declare const shop: {
  quote(orderId: string, day: string): Promise<Money>;
  move(orderId: string, day: string): Promise<void | Failure>;
};
