import type { Trace } from './trace.js';

// Where an OpenTelemetry SDK registers itself. Looking there spares all others the API's import.
// The API is held at an old version, since it works with any SDK on the same or a newer one.
const REGISTRY = Symbol.for('opentelemetry.js.api.1');

type Attributes = Record<string, string | number | undefined>;

export interface Span {
  /** For work inside the span. */
  trace: Trace;
  /** With `error.type`, the span counts as failed. */
  note(attributes: Attributes): void;
}

export interface SpanOptions {
  name: string;
  kind: 'SERVER' | 'CLIENT' | 'INTERNAL';
  attributes: Attributes;
}

/** Runs `work` in an OpenTelemetry span under `parent`, if an SDK is registered. */
export async function inSpan<Result>(
  parent: Trace,
  { name, kind, attributes }: SpanOptions,
  work: (span: Span) => Promise<Result>,
): Promise<Result> {
  const registry = (globalThis as { [REGISTRY]?: { trace?: unknown } })[REGISTRY];
  if (!registry?.trace) return work({ trace: parent, note: () => {} });

  const { context, trace, SpanKind, SpanStatusCode } = await import('@opentelemetry/api');
  const { traceId, spanId, sampled } = parent;
  const within = parent.invented
    ? context.active()
    : trace.setSpanContext(context.active(), {
        traceId,
        spanId,
        traceFlags: Number(sampled),
        isRemote: kind === 'SERVER',
      });

  return trace
    .getTracer('surehand')
    .startActiveSpan(name, { kind: SpanKind[kind], attributes }, within, async (span) => {
      function note(noted: Attributes): void {
        span.setAttributes(noted);
        if (noted['error.type']) span.setStatus({ code: SpanStatusCode.ERROR });
      }
      const own = span.spanContext();
      try {
        return await work({
          trace: { traceId: own.traceId, spanId: own.spanId, sampled: own.traceFlags % 2 === 1 },
          note,
        });
      } catch (error) {
        // Never the message, which can hold a user's text.
        note({ 'error.type': (error as { code?: string }).code ?? (error as Error).name });
        throw error;
      } finally {
        span.end();
      }
    });
}
