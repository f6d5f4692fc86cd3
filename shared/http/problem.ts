import { STATUS_CODES } from 'node:http';

/** RFC 9457, with a `code` for programs to match. */
export interface ProblemDocument {
  type: string;
  title: string;
  status: number;
  code: string;
  detail: string;
}

/**
 * An error that becomes an HTTP answer. Throw it from `authenticate` to choose the status.
 * @example throw new HttpProblem(403, 'account_suspended', 'This account is suspended.');
 */
export class HttpProblem extends Error {
  override name = 'HttpProblem';
  readonly status: number;
  readonly code: string;
  readonly headers: Record<string, string>;

  constructor(status: number, code: string, detail: string, headers: Record<string, string> = {}) {
    super(detail);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }

  toJSON(): ProblemDocument {
    const { status, code, message: detail } = this;
    return { type: 'about:blank', title: STATUS_CODES[status] ?? 'Error', status, code, detail };
  }
}

export function retryAfter(milliseconds: number): Record<string, string> {
  return { 'retry-after': String(Math.max(1, Math.ceil(milliseconds / 1000))) };
}
