/** The agent refused or failed. `code` is its problem document's, or `unreachable` with status 0. */
export class AgentError extends Error {
  override name = 'AgentError';
  readonly status: number;
  readonly code: string;
  readonly retryAfterSeconds: number | undefined;

  constructor(
    problem: { status: number; code: string; detail: string },
    options: ErrorOptions & { retryAfterSeconds?: number } = {},
  ) {
    super(problem.detail, options);
    this.status = problem.status;
    this.code = problem.code;
    this.retryAfterSeconds = options.retryAfterSeconds;
  }
}

export async function readProblem(response: Response): Promise<AgentError> {
  const { status, headers } = response;
  // What stands in front of the agent, such as Cloud Run's IAM, answers in HTML.
  const body = ((await response.json().catch(() => null)) ?? {}) as {
    code?: string;
    detail?: string;
  };
  const { code = 'http_error', detail = `The answer was ${status} ${response.statusText}.` } = body;
  return new AgentError(
    { status, code, detail },
    { retryAfterSeconds: Number(headers.get('retry-after')) || undefined },
  );
}

export function unreachable(url: string, cause?: unknown): AgentError {
  return new AgentError(
    { status: 0, code: 'unreachable', detail: `The agent at ${url} did not answer.` },
    { cause },
  );
}
