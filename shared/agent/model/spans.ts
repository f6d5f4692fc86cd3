// Spans under OpenTelemetry's GenAI conventions. None holds a message, an argument or a result.
import type { Usage } from '../../api/agent-api.js';
import type { SpanOptions } from '../../http/span.js';

export function turnSpan(sessionId: string): SpanOptions {
  const attributes = {
    'gen_ai.operation.name': 'invoke_agent',
    'gen_ai.provider.name': 'gcp.gen_ai',
    'gen_ai.conversation.id': sessionId,
  };
  return { name: 'invoke_agent', kind: 'INTERNAL', attributes };
}

export function modelSpan(model: string): SpanOptions {
  const attributes = {
    'gen_ai.operation.name': 'generate_content',
    'gen_ai.provider.name': 'gcp.gen_ai',
    'gen_ai.request.model': model,
  };
  return { name: `generate_content ${model}`, kind: 'CLIENT', attributes };
}

export function usageAttributes(usage: Usage): Record<string, number> {
  return {
    'gen_ai.usage.input_tokens': usage.inputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage.cachedTokens,
    'gen_ai.usage.output_tokens': usage.outputTokens + usage.thinkingTokens,
  };
}
