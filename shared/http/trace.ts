import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

/** Where a piece of work stands in a W3C trace. */
export interface Trace {
  traceId: string;
  spanId: string;
  sampled: boolean;
  /** The caller sent no `traceparent`, so there is no such span. */
  invented?: boolean;
}

const TRACEPARENT = /^00-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})$/;
const CLOUD_TRACE_CONTEXT = /^([0-9a-f]{32})(?:\/|$)/;

/** Continues the caller's trace, or starts one. */
export function readTrace(headers: IncomingHttpHeaders): Trace {
  const [, traceId, spanId, flags] = TRACEPARENT.exec(String(headers.traceparent)) ?? [];
  if (traceId && spanId && flags) {
    return { traceId, spanId, sampled: Number.parseInt(flags, 16) % 2 === 1 };
  }
  const cloudTraceId = CLOUD_TRACE_CONTEXT.exec(String(headers['x-cloud-trace-context']))?.[1];
  return {
    traceId: cloudTraceId ?? randomUUID().replaceAll('-', ''),
    spanId: randomUUID().replaceAll('-', '').slice(16),
    sampled: false,
    invented: true,
  };
}

export function formatTraceparent({ traceId, spanId, sampled }: Trace): string {
  return `00-${traceId}-${spanId}-${sampled ? '01' : '00'}`;
}

/** The field by which Cloud Logging groups a trace's lines. */
export function traceFields({ traceId }: Trace): Record<string, string> {
  const project = process.env.GOOGLE_CLOUD_PROJECT;
  return {
    'logging.googleapis.com/trace': project ? `projects/${project}/traces/${traceId}` : traceId,
  };
}
