import { listFields } from '../../coerce/schema/list-fields.js';
import type { AnyDefinition } from '../definition/tool-definition.js';
import {
  DEFAULT_TIMEOUT_SECONDS,
  digestManifest,
  type SensitiveKind,
  type ToolManifest,
} from '../protocol/manifest.js';
import { describeParameters } from './describe-parameters.js';
import { describeRules } from './describe-rules.js';
import { markRemembered } from './remembered-parameters.js';

// Narrower than Gemini's rule: the name is also a folder, a variable and a Cloud Run service.
const TOOL_NAME = /^[A-Za-z][A-Za-z0-9_-]{0,63}$/;
const RESERVED_NAMES = ['agent', 'mcp'];

export function buildManifest(definition: AnyDefinition): ToolManifest {
  const { name, description, roles = [], readOnly = false } = definition;
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = definition;
  const remember = (definition.remember ?? {}) as ToolManifest['remember'];
  try {
    checkBasics(definition);
    const parameters = describeParameters(definition.parameters);
    const fields = listFields(definition.parameters);
    const sensitive = fields.filter((field) => field.definition.sensitive);
    const files = fields.filter((field) => field.definition.tag === 'file');
    const declared = Object.entries(remember).map(([parameter, scope]) => {
      if (scope !== 'session' && scope !== 'user') {
        throw new Error(`remember.${parameter} must be 'session' or 'user'.`);
      }
      if (sensitive.some((field) => field.parameter === parameter)) {
        throw new Error(`${parameter} is sensitive, so it cannot be remembered.`);
      }
      if (files.some((field) => field.parameter === parameter)) {
        throw new Error(`${parameter} takes a file, so it cannot be remembered.`);
      }
      return [parameter, markRemembered(parameters, parameter)] as const;
    });
    const manifest = {
      name,
      description,
      parameters,
      remember,
      ...(declared.length > 0 && { asDeclared: Object.fromEntries(declared) }),
      ...describeRules(definition, parameters),
      roles,
      ...(definition.guests === true && { guests: true }),
      readOnly,
      idempotent: definition.idempotent === true,
      check: definition.check !== undefined,
      lock: definition.lock !== undefined,
      confirm: definition.confirm !== undefined,
      recover: definition.recover !== undefined,
      cancel: definition.cancel !== undefined,
      sensitive: [
        ...new Set(sensitive.map((field) => field.definition.sensitive as SensitiveKind)),
      ],
      ...(files.length > 0 && { takesFiles: true }),
      timeoutSeconds,
    };
    return { ...manifest, digest: digestManifest(manifest) };
  } catch (cause) {
    throw new Error(`Tool ${JSON.stringify(name)}: ${(cause as Error).message}`, { cause });
  }
}

export function checkFunctionName(name: string): void {
  if (typeof name !== 'string' || !TOOL_NAME.test(name)) {
    throw new Error('a name starts with a letter, and has up to 64 letters, digits, _ or -.');
  }
  if (RESERVED_NAMES.includes(name.toLowerCase())) {
    throw new Error(`the names ${RESERVED_NAMES.join(' and ')} belong to other functions.`);
  }
}

function checkBasics(definition: AnyDefinition): void {
  const { name, description, timeoutSeconds } = definition;
  checkFunctionName(name);
  if (!description?.trim()) throw new Error('it needs a description, for the model to choose by.');
  if (typeof definition.run !== 'function') throw new Error('it needs a run function.');
  for (const option of ['check', 'lock', 'confirm', 'recover', 'cancel'] as const) {
    if (!['function', 'undefined'].includes(typeof definition[option])) {
      throw new Error(`${option} must be a function.`);
    }
  }
  if (definition.guests && definition.roles?.length) {
    throw new Error('guests have no roles, so it cannot have both guests and roles.');
  }
  if (definition.cancel && !definition.recover) {
    throw new Error('cancel is for a pending call, and so needs recover too.');
  }
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0 && timeoutSeconds <= 3600)) {
    throw new Error('timeoutSeconds must be above 0 and at most 3600.');
  }
}
