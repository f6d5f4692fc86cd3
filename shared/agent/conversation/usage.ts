import type { GenerateContentResponseUsageMetadata } from '@google/genai';
import * as z from 'zod';
import type { Usage } from '../../api/agent-api.js';

export const usageSchema = z.object({
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  thinkingTokens: z.number(),
  steps: z.number(),
});

export const NO_USAGE: Usage = { ...readUsage(), steps: 0 };

export function readUsage(counts: GenerateContentResponseUsageMetadata = {}): Usage {
  return {
    inputTokens: counts.promptTokenCount ?? 0,
    cachedTokens: counts.cachedContentTokenCount ?? 0,
    outputTokens: counts.candidatesTokenCount ?? 0,
    thinkingTokens: counts.thoughtsTokenCount ?? 0,
    steps: 1,
  };
}

export function addUsage(first: Usage, second: Usage): Usage {
  return {
    inputTokens: first.inputTokens + second.inputTokens,
    cachedTokens: first.cachedTokens + second.cachedTokens,
    outputTokens: first.outputTokens + second.outputTokens,
    thinkingTokens: first.thinkingTokens + second.thinkingTokens,
    steps: first.steps + second.steps,
  };
}
