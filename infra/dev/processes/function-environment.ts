import { LOCAL_TOKEN_PREFIX } from '../../../shared/auth/local-token.js';
import { toolUrlVariable } from '../../../shared/toolbox/tool-url.js';
import { webhookUrlVariable } from '../../../shared/webhook/webhook-url.js';
import type { FunctionPlan } from '../../build/plan-functions.js';
import { listPreviousSecrets, OWN_SECRETS } from '../../project/own-secrets.js';
import { listSecretFlags } from '../../project/secret-flags.js';
import type { LocalIdTokens } from '../local-id-tokens.js';
import { LOCAL_PROJECT_ID } from '../store/choose-store.js';

export interface StackEnvironment {
  url: string;
  common: NodeJS.ProcessEnv;
  model: NodeJS.ProcessEnv;
  queue: NodeJS.ProcessEnv;
  tokens: LocalIdTokens;
  tokenPrefix: string;
}

const WEBHOOK_ACCOUNT = `trusted-webhook@${LOCAL_PROJECT_ID}.iam.gserviceaccount.com`;
const SUREHAND_SECRETS = [...OWN_SECRETS, ...listPreviousSecrets(OWN_SECRETS)];
/** Secrets that no function need declare, and that a webhook would not have when deployed. */
const UNDECLARED_SECRETS = [...SUREHAND_SECRETS, 'GEMINI_API_KEY', 'GOOGLE_API_KEY'];

/** A secret that any function declares reaches only those that declare it, as when deployed. */
export async function functionEnvironment(
  plan: FunctionPlan,
  plans: FunctionPlan[],
  stack: StackEnvironment,
): Promise<NodeJS.ProcessEnv> {
  const environment: NodeJS.ProcessEnv = {
    // First, so that a tunnel's public address can be set in its place.
    ...listUrls(plans, 'webhook', webhookUrlVariable, `${stack.url}/webhooks`),
    ...plan.cloud.variables,
    ...stack.common,
    ...listSecretFlags(plan.cloud, (name) => stack.common[name]),
    PORT: '0',
  };
  const guarded = plans
    .flatMap(secretsOf)
    // The agent and the tools keep these even if a webhook lists them.
    .filter((secret) => !SUREHAND_SECRETS.includes(secret))
    .concat(plan.kind === 'webhook' ? UNDECLARED_SECRETS : []);
  for (const secret of guarded) {
    if (!secretsOf(plan).includes(secret)) delete environment[secret];
  }
  return { ...environment, ...(await listConnections(plan, plans, stack)) };
}

/** How the function reaches the others that it may call. */
async function listConnections(
  plan: FunctionPlan,
  plans: FunctionPlan[],
  { url, model, queue, tokens, tokenPrefix }: StackEnvironment,
): Promise<NodeJS.ProcessEnv> {
  const tools = listUrls(plans, 'tool', toolUrlVariable, `${url}/tools`);
  switch (plan.kind) {
    case 'tool':
      return {};
    case 'mcp':
      return { ...tools, SUREHAND_MCP_PATH: '/mcp' };
    case 'wakeups':
      return queue;
    case 'agent':
      return {
        ...tools,
        ...queue,
        ...model,
        [LOCAL_TOKEN_PREFIX]: tokenPrefix,
        ...(plans.some(({ trusted }) => trusted) && { SUREHAND_TRUSTED_ACCOUNTS: WEBHOOK_ACCOUNT }),
      };
    case 'webhook':
      return {
        SUREHAND_WAKEUPS_URL: url,
        ...(plan.trusted && {
          SUREHAND_AGENT_URL: `${url}/agent`,
          // The process keeps it for as long as it runs.
          SUREHAND_LOCAL_ID_TOKEN: await tokens.sign(WEBHOOK_ACCOUNT, '1y'),
        }),
      };
  }
}

function listUrls(
  plans: FunctionPlan[],
  kind: FunctionPlan['kind'],
  toVariable: (name: string) => string,
  base: string,
): NodeJS.ProcessEnv {
  const names = plans.filter((plan) => plan.kind === kind).map(({ name }) => name);
  return Object.fromEntries(names.map((name) => [toVariable(name), `${base}/${name}`]));
}

function secretsOf({ cloud }: FunctionPlan): string[] {
  const declared = [...(cloud.secrets ?? []), ...(cloud.optionalSecrets ?? [])];
  return [...declared, ...listPreviousSecrets(declared)];
}
