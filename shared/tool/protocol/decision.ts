import * as z from 'zod';
import type { Log } from '../../http/log.js';

/** A tool's rules, each by the name of its option. */
export const TOOL_RULES = ['check', 'from', 'budget', 'withinSeconds'] as const;

export type ToolRule = (typeof TOOL_RULES)[number];

/** What one rule made of a call or a reply. */
export interface RuleDecision {
  rule: ToolRule | 'checkReply';
  /** `would_refuse` is the refusal of a rule that only logs. */
  verdict: 'allowed' | 'refused' | 'would_refuse';
  /** Why, in words that hold none of the call's values but a budget's amounts. */
  detail?: string;
}

export const decisionsSchema = z.array(
  z.object({ rule: z.string(), verdict: z.string(), detail: z.string().optional() }),
) as z.ZodType<RuleDecision[]>;

type Finding = { objection: string | undefined; logOnly?: readonly string[] };

/** Without an `objection`, the rule was met. */
export function decideRule(
  rule: RuleDecision['rule'],
  { objection, logOnly = [] }: Finding,
): RuleDecision {
  const refusal = logOnly.includes(rule) ? 'would_refuse' : 'refused';
  const verdict = objection === undefined ? 'allowed' : refusal;
  return { rule, verdict, ...(objection && { detail: objection }) };
}

export function logDecision(log: Log, decision: RuleDecision): RuleDecision {
  log.info('Rule decided', { ...decision });
  return decision;
}

/** A rule can be asked twice about a call, and its first objection counts. */
export function mergeDecisions(
  ...lists: (RuleDecision[] | undefined)[]
): RuleDecision[] | undefined {
  const byRule = new Map<string, RuleDecision>();
  for (const decision of lists.flatMap((list = []) => list)) {
    const { verdict = 'allowed' } = byRule.get(decision.rule) ?? {};
    if (verdict === 'allowed') byRule.set(decision.rule, decision);
  }
  return byRule.size > 0 ? [...byRule.values()] : undefined;
}
