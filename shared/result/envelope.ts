export interface Issue {
  /** Dotted, such as `lines.1.qty`; `""` is the root. */
  path: string;
  message: string;
}

/** The commonest of Surehand's own codes. A tool may add others, such as `card_declined`. */
export type ErrorCode =
  | 'invalid_arguments'
  | 'not_found'
  | 'prerequisite_missing'
  | 'unsourced_argument'
  | 'over_budget'
  | 'changed'
  | 'declined'
  | 'refused_by_staff'
  | 'expired'
  | 'withdrawn'
  | 'cancelled'
  | 'unanswered'
  | 'ambiguous'
  | 'locked'
  | 'not_run'
  | 'forbidden'
  | 'unknown_tool'
  | 'too_many_calls'
  | 'unavailable'
  | 'internal'
  | (string & {});

/** JSON for your page to show, such as `{ type: 'link', label, url }`. */
export interface Display {
  type: string;
  [key: string]: unknown;
}

export interface Guidance {
  /** What the model should do next, a sentence each. */
  instructions?: string[];
  /** A sentence for the person that says how a side effect ended. The model sees it only in its list of old actions. */
  receipt?: string;
  /** For the person too, and up to 16,000 bytes as JSON. The model does not see it. */
  display?: Display;
}

/** Puts the conversation in the inbox of staff. The model is not asked until they hand it back. */
export interface HandOver {
  /** Staff with one of these roles can take it. */
  roles: string[];
  /** What staff read first. */
  note?: string;
  /** How long it lasts without a message from staff. 30 minutes by default, and 30 days at most. */
  expiresInSeconds?: number;
}

/** Who a guest has proved to be. */
export interface Identified {
  userId: string;
  roles?: string[];
}

export interface Success<Result = unknown> extends Guidance {
  status: 'Success';
  result: Result;
  handOver?: HandOver;
  /** A guest's session goes on as this user. */
  identify?: Identified;
  /** For a call that ends after its turn: it does so with no message, and the model is not asked. */
  quiet?: boolean;
  /** Its receipt says it all. If no call is left in the model step, the model is not asked to repeat that. */
  endsTurn?: boolean;
}

export interface NoData extends Guidance {
  status: 'NoData';
}

export interface Failure extends Guidance {
  status: 'Error';
  error: { code: ErrorCode; message: string; retryable: boolean; issues?: Issue[] };
}

export interface UnknownOutcome extends Guidance {
  status: 'Unknown';
}

export interface Pending extends Guidance {
  status: 'Pending';
  /** How long the call may wait before it is cancelled, or left to a person. 7 days by default, and 30 at most. */
  expiresInSeconds?: number;
  /** In ISO 8601. Before then, only a wakeup has the agent look. */
  lookAt?: string;
}

export interface NeedsConfirmation extends Guidance {
  status: 'NeedsConfirmation';
  summary: string;
}

/** What a handler may answer. Only Surehand asks for a confirmation. */
export type Outcome<Result = unknown> =
  Success<Result> | NoData | Failure | UnknownOutcome | Pending;

/** What every tool answers. */
export type Envelope<Result = unknown> = Outcome<Result> | NeedsConfirmation;

/** What a success asks of the agent. The model sees none of it. */
export type Directions = Pick<Success, 'handOver' | 'identify' | 'quiet' | 'endsTurn'>;

/**
 * It is done.
 * @example return success({ orderId: 'A-17' }, { receipt: 'Order A-17 is placed.' });
 */
export function success<Result>(
  result: Result,
  options: Guidance & Directions = {},
): Success<Result> {
  const { handOver, identify, quiet, endsTurn } = options;
  const more = {
    ...(handOver && { handOver }),
    ...(identify && { identify }),
    ...(quiet && { quiet }),
    ...(endsTurn && { endsTurn }),
  };
  return withGuidance({ status: 'Success', result, ...more }, options);
}

/** The search worked and matched nothing. A missing single record is a `failure`. */
export function noData(guidance: Guidance = {}): NoData {
  return withGuidance({ status: 'NoData' }, guidance);
}

/**
 * It did not happen. The model reads `message`, so say what to do about it.
 * @example return failure('out_of_stock', 'That size is sold out. Offer another.');
 */
export function failure(
  code: ErrorCode,
  message: string,
  options: Guidance & { retryable?: boolean; issues?: Issue[] } = {},
): Failure {
  const { retryable = false, issues } = options;
  const error = { code, message, retryable, ...(issues && { issues }) };
  return withGuidance({ status: 'Error', error }, options);
}

/** A side effect may or may not have happened, as after a timeout. */
export function unknownOutcome(guidance: Guidance = {}): UnknownOutcome {
  const instructions = [
    'This may or may not have taken effect. Do not repeat it. Tell the user that the outcome is not known yet.',
  ];
  return withGuidance({ status: 'Unknown', instructions }, guidance);
}

/**
 * It has begun, and cannot finish now. The agent asks the tool's `recover` until it has.
 * @example return pending({ receipt: 'Your export has started.' });
 */
export function pending(
  options: Guidance & Pick<Pending, 'expiresInSeconds'> & { lookAt?: Date } = {},
): Pending {
  const { expiresInSeconds, lookAt } = options;
  if (lookAt !== undefined && !(lookAt instanceof Date && Number.isFinite(+lookAt))) {
    throw new Error("pending's lookAt must be a valid Date.");
  }
  const instructions = [
    'This has begun, and is not done yet. Do not repeat it. Tell the user that they will hear when it ends.',
  ];
  const envelope: Pending = {
    status: 'Pending',
    instructions,
    ...(lookAt && { lookAt: lookAt.toISOString() }),
  };
  return withGuidance(expiresInSeconds ? { ...envelope, expiresInSeconds } : envelope, options);
}

function withGuidance<Form extends Envelope>(
  envelope: Form,
  { instructions, receipt, display }: Guidance,
): Form {
  return withInstructions(
    { ...envelope, ...(receipt && { receipt }), ...(display && { display }) },
    instructions,
  );
}

/** Parts what the model may read from what is for people. */
export function splitEnvelope(
  envelope: Envelope,
): { forModel: Envelope } & Pick<Success, 'receipt' | 'display'> & Directions {
  const { receipt, display, handOver, identify, quiet, endsTurn, ...forModel } =
    envelope as Success;
  const isSuccess = envelope.status === 'Success';
  return { forModel, receipt, display, handOver, quiet, endsTurn, ...(isSuccess && { identify }) };
}

export function withInstructions<Form extends Envelope>(
  envelope: Form,
  added: string[] = [],
): Form {
  if (added.length === 0) return envelope;
  return { ...envelope, instructions: [...(envelope.instructions ?? []), ...added] };
}

/**
 * Tells a refusal, such as an imported operation's, from a result.
 * @example if (isFailure(order)) return order;
 */
export function isFailure(value: unknown): value is Failure {
  const { status, error } = (value ?? {}) as Partial<Failure>;
  return (
    status === 'Error' && typeof error?.retryable === 'boolean' && typeof error.message === 'string'
  );
}
