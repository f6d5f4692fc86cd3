// Google's client sends a commit again for up to ten minutes, even one that may have been applied.
// gRPC's `callInvocationTransformer` option sees each attempt, and a resend has the same request object.

export const DEADLINE_SECONDS = 10;

const STATUS = { unknown: 2, notFound: 5, alreadyExists: 6, failedPrecondition: 9, aborted: 10 };
const CONFLICTS = [STATUS.notFound, STATUS.alreadyExists, STATUS.failedPrecondition];
const MOST_CONTENTIONS = 3;
/** Firestore reports faults of set-up with the same statuses as failed conditions. */
const SET_UP_FAULT =
  /database \S+ (does not exist|was deleted)|requires an? .*index|Datastore Mode|API (is|has) (not|disabled)/i;

type ServiceError = Error & { code: number; details: string };

interface Call {
  argument?: object;
  callOptions: object;
  callback?: (error: ServiceError | null, answer: unknown) => void;
}

const sent = new WeakMap<object, { deadline: number; attempts: number; mayBeApplied: boolean }>();

/** Gives all attempts one deadline, and lets no commit take its own first attempt for a conflict. */
export function watchAttempts(call: Call): Call {
  const { argument: request = {}, callOptions, callback } = call;
  const history = sent.get(request) ?? {
    deadline: Date.now() + DEADLINE_SECONDS * 1000,
    attempts: 0,
    mayBeApplied: false,
  };
  sent.set(request, history);
  history.attempts++;

  function judge(error: ServiceError): ServiceError {
    const isContention = error.code === STATUS.aborted;
    if (!isContention && !isConflict(error)) history.mayBeApplied = true;
    else if (isContention && history.attempts < MOST_CONTENTIONS) return error;
    else if (history.mayBeApplied) {
      const message =
        'A commit lost its answer, and met a conflict when it was sent again. It may have been applied.';
      return Object.assign(error, { code: STATUS.unknown, message });
    } else error.code = STATUS.failedPrecondition;
    return error;
  }
  return {
    ...call,
    callOptions: { ...callOptions, deadline: history.deadline },
    // A read is a stream, and has no callback.
    callback: callback && ((error, answer) => callback(error && judge(error), answer)),
  };
}

/** Whether a commit failed on one of its conditions, so that nothing was written. */
export function isConflict(error: unknown): boolean {
  const { code = 0, details = '' } = error as Partial<ServiceError>;
  // A document's id is users' text, and must not pass for Firestore's own words.
  const [ownWords = ''] = details.split(/\/documents\/|path\s*[{<]/);
  return CONFLICTS.includes(code) && !SET_UP_FAULT.test(ownWords);
}
