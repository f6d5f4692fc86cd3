import { toolUrlVariable } from '../../shared/agent/tools/tool-url.js';
import type { FunctionPlan } from '../build/plan-functions.js';
import { AGENT, isToolName } from '../build/project.js';

export interface StackEnvironment {
  url: string;
  common: NodeJS.ProcessEnv;
  model: NodeJS.ProcessEnv;
}

/** A secret that any function declares reaches only those that declare it, as when deployed. */
export function functionEnvironment(
  plan: FunctionPlan,
  plans: FunctionPlan[],
  stack: StackEnvironment,
): NodeJS.ProcessEnv {
  const environment: NodeJS.ProcessEnv = { ...plan.cloud.variables, ...stack.common, PORT: '0' };
  for (const secret of plans.flatMap(secretsOf)) {
    if (!secretsOf(plan).includes(secret)) delete environment[secret];
  }
  if (isToolName(plan.name)) return environment;

  for (const { name } of plans) {
    if (isToolName(name)) environment[toolUrlVariable(name)] = `${stack.url}/tools/${name}`;
  }
  return plan.name === AGENT ? { ...environment, ...stack.model } : environment;
}

function secretsOf({ cloud }: FunctionPlan): string[] {
  return [...(cloud.secrets ?? []), ...(cloud.optionalSecrets ?? [])];
}
