import { randomUUID } from 'node:crypto';
import { withFields } from '../../http/log.js';
import { withInstructions, type Envelope } from '../../result/envelope.js';
import {
  DEFAULT_LOCALE,
  DEFAULT_TIME_ZONE,
  readLocale,
  readTimeZone,
} from '../../values/locale.js';
import { pick } from '../../values/pick.js';
import type { AnyDefinition, HandlerContext } from '../definition/tool-definition.js';
import type { CallScope } from '../definition/tool.js';
import type { Secrets } from '../fields/sensitive-field.js';
import type { ToolManifest } from '../protocol/manifest.js';
import type { ToolNotes, ToolRequest, ToolResponse } from '../protocol/protocol.js';
import { describeIgnored } from '../protocol/refusals.js';
import { hideSecrets, hideSecretsInLog } from './hide-secrets.js';

/** One request to a tool, while it is being answered. */
export interface Invocation {
  tool: AnyDefinition;
  manifest: ToolManifest;
  request: ToolRequest;
  context: HandlerContext;
  notes: ToolNotes;
  secrets: Secrets;
}

export function beginInvocation(
  { tool, manifest }: Pick<Invocation, 'tool' | 'manifest'>,
  request: ToolRequest,
  { signal, log }: CallScope,
): Invocation {
  const { context: given = {} } = request;
  const notes: ToolNotes = { repairs: [], state: {} };
  const secrets: Secrets = {
    byPlaceholder: given.secrets ?? {},
    revealed: new Map(),
    files: given.files,
  };
  const { userId = 'anonymous', approvedSummary: summary } = given;
  // A direct caller says only what was approved.
  const own = summary === undefined ? [] : [{ by: userId, at: new Date().toISOString(), summary }];
  const context: HandlerContext = {
    userId,
    roles: given.roles ?? [],
    guest: given.guest ?? false,
    claims: given.claims ?? {},
    locale: readLocale(given.locale) ?? DEFAULT_LOCALE,
    timeZone: readTimeZone(given.timeZone) ?? DEFAULT_TIME_ZONE,
    state: pick(given.state ?? {}, Object.keys(tool.remember ?? {})),
    prerequisites: pick(given.prerequisites ?? {}, manifest.after),
    idempotencyKey: given.idempotencyKey ?? randomUUID(),
    sessionId: given.sessionId ?? '',
    ticket: given.ticket ?? '',
    approvals: given.approvals ?? own,
    signal,
    log: hideSecretsInLog(withFields(log, { tool: tool.name, session: given.sessionId }), secrets),
    erase: (...kinds) => void (notes.erase = [...(notes.erase ?? []), ...kinds]),
    ...(given.phrases && { phrases: given.phrases }),
  };
  return { tool, manifest, request, context, notes, secrets };
}

/** The envelope with its notes, cleared of sensitive values. */
export function toResponse({ notes, secrets }: Invocation, envelope: Envelope): ToolResponse {
  return {
    ...hideSecrets(withInstructions(envelope, describeIgnored(notes.repairs)), secrets),
    ...notes,
    repairs: hideSecrets(notes.repairs, secrets),
  };
}
