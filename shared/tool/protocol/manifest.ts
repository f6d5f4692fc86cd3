import { digest } from '../../values/digest.js';
import type { ToolRule } from './decision.js';

export const DEFAULT_TIMEOUT_SECONDS = 30;

/** How long a remembered value lasts: one conversation, or all of the user's. */
export type StateScope = 'session' | 'user';

/** The values that the model sees only as placeholders, such as `<CARD_1>`. */
export type SensitiveKind = 'CARD' | 'CVV';

export interface DeclaredParameter {
  description?: string;
  required: boolean;
}

/** All that an agent knows of a tool. A tool's function gives it on `GET /`. */
export interface ToolManifest {
  /** Stands for all the rest. The agent sends it with each call. */
  digest: string;
  name: string;
  description: string;
  /** JSON Schema. A remembered parameter is optional here. */
  parameters: Record<string, unknown>;
  remember: Record<string, StateScope>;
  /** Each remembered parameter as it is for a caller that keeps no state. */
  asDeclared?: Record<string, DeclaredParameter>;
  after: string[];
  /** How old a prerequisite's result may be. */
  withinSeconds?: Record<string, number>;
  from?: Record<string, string[]>;
  budget?: { name: string; most: number; hours: number; currency?: string };
  logOnly?: ToolRule[];
  /** A caller needs one of these. Empty means anyone. */
  roles: string[];
  guests?: boolean;
  readOnly: boolean;
  idempotent: boolean;
  /** Which of these functions the tool has. */
  check: boolean;
  lock: boolean;
  confirm: boolean;
  recover: boolean;
  cancel: boolean;
  sensitive: SensitiveKind[];
  takesFiles?: boolean;
  timeoutSeconds: number;
}

export type Manifests = ReadonlyMap<string, ToolManifest>;

export function mayCall(
  { roles = [], guests }: { roles?: string[]; guests?: boolean },
  caller: { roles?: string[]; guest?: boolean },
): boolean {
  if (caller.guest) return guests === true;
  return roles.length === 0 || roles.some((role) => caller.roles?.includes(role));
}

/** The rules come first and apart, since a schema with a computed default differs by instance. */
export function digestManifest(manifest: Omit<ToolManifest, 'digest'>): string {
  const { description, parameters, asDeclared, ...rules } = manifest;
  return `${digest(rules)}.${digest([description, parameters, asDeclared])}`;
}

export function hasSameRules(first: string, second: string): boolean {
  return first.split('.')[0] === second.split('.')[0];
}

/** Its calls are answered at once, with nothing stored first. Any other call is an action. */
export function isPlainRead({ readOnly, confirm, recover, budget, lock }: ToolManifest): boolean {
  return readOnly && !confirm && !recover && !budget && !lock;
}

/** Whoever may invoke a function can call any of its tools, so MCP offers all of them or none. */
export function mcpMayOffer(
  toolsOfFunction: readonly { manifest: ToolManifest }[],
  isAudited: boolean,
): boolean {
  return !toolsOfFunction.some(({ manifest }) => {
    const { confirm, after, sensitive, takesFiles, lock, readOnly } = manifest;
    const needsConversation = confirm || after.length > 0 || sensitive.length > 0 || takesFiles;
    return needsConversation || lock || enforcesBudget(manifest) || (isAudited && !readOnly);
  });
}

export function enforcesBudget({ budget, logOnly = [] }: ToolManifest): boolean {
  return budget !== undefined && !logOnly.includes('budget');
}
