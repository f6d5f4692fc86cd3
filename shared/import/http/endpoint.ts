import type { Style } from './encode.js';

/** Where a request carries a value that code supplies. */
export interface Place {
  in: 'header' | 'query' | 'cookie' | 'body';
  name: string;
}

/** `variable` names a second secret, for a service that wants two at once. */
export type Credential = 'bearer' | 'basic' | (Place & { variable?: string });

export interface Api {
  name: string;
  url?: string;
  /** The ways to sign in, each with all that it sends. */
  auth: Credential[][];
}

/** How arguments become a request. An operation may have its own `url` and `auth`. */
export interface Endpoint extends Partial<Omit<Api, 'name'>> {
  /** Such as `POST /orders/{orderId}/refunds`. */
  request: string;
  readOnly?: boolean;
  query?: string[];
  headers?: string[];
  /** Headers that the document does not require, which the model is not offered. */
  hidden?: string[];
  /** The body's content type. */
  body?: string;
  names?: Record<string, string>;
  /** By parameter, or by a form's field, as in `body.tags`. */
  styles?: Record<string, Style>;
  /** It is sent as a UUID, or as `length` hexadecimal digits. */
  idempotencyKey?: Place & { length?: number };
}
