import { checkOrigins } from '../http/allow-origin.js';
import { rolesSchema } from '../result/envelope-schema.js';
import { checkOptionNames } from '../tool/definition/check-option-names.js';
import { checkLogOnly } from '../tool/manifest/describe-rules.js';
import { checkTools } from '../toolbox/check-tools.js';
import {
  FILE_LIMITS,
  GUEST_LIMITS,
  readLimits,
  readNumbers,
  type AgentOptions,
  type Limits,
} from './agent-options.js';
import { Languages } from './phrases/languages.js';

/** An agent's options, checked and with their defaults. */
export interface Settings extends AgentOptions {
  limits: Limits;
  guests?: typeof GUEST_LIMITS;
  files?: typeof FILE_LIMITS;
  languages: Languages;
  operators: string[];
}

export function readSettings(options: AgentOptions): Settings {
  const { operators = ['staff'], guests, files } = options;
  checkTools(options.tools);
  checkLogOnly(options.logOnly ?? [], ['checkReply']);
  checkOrigins(options.allowedOrigins);
  checkAudit(options);
  if (!rolesSchema.safeParse(operators).success) {
    throw new Error("operators must list the roles that get stuck calls, such as ['staff'].");
  }
  return {
    ...options,
    limits: readLimits(options.limits),
    guests: guests ? readNumbers('guests', GUEST_LIMITS, guests) : undefined,
    files: files ? readNumbers('files', FILE_LIMITS, files) : undefined,
    languages: new Languages(options),
    operators,
  };
}

function checkAudit({ audit }: AgentOptions): void {
  if (audit === undefined) return;
  checkOptionNames("The agent's audit", audit, ['roles', 'retentionDays']);
  if (!rolesSchema.safeParse(audit.roles).success) {
    throw new Error("audit.roles must list the roles that may read it, such as ['auditor'].");
  }
  const { retentionDays: days = 1 } = audit;
  if (!(Number.isFinite(days) && days > 0 && days <= 36_500)) {
    throw new Error('audit.retentionDays must be above 0, and at most 36500.');
  }
}
