import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { HEALTH_KEY_HEADER, HEALTH_KEY_VARIABLE } from '../../../shared/agent/routes/health-key.js';
import type { Service } from '../cloud/read-service.js';
import type { Deployment } from '../deployment.js';
import type { CloudFunction } from '../services/cloud-function.js';
import { fetchIdentityToken } from './identity-token.js';

// A refusal may be IAM's propagation delay. An address that does not answer at all is not.
const PATIENCE_MS = { refused: 7 * 60_000, unreachable: 20_000 };

/** Waits until the agent answers, and can itself reach Gemini, its store, its queue, its bucket, and every tool and its store. */
export async function checkHealth(
  { url, isPublic, healthKey }: { url: string; isPublic: boolean; healthKey: string | undefined },
  report: (progress: string) => void,
): Promise<void> {
  report(
    healthKey
      ? 'Checking that the agent reaches Gemini, its store, any queue or bucket, and its tools…'
      : 'Checking that the agent reaches its store and its tools. To check Gemini too, run: surehand deploy agent',
  );
  const needsToken = !isPublic && url.startsWith('https:');
  const headers = {
    ...(needsToken && { authorization: `Bearer ${await fetchIdentityToken(url)}` }),
    ...(healthKey && { [HEALTH_KEY_HEADER]: healthKey }),
  };
  const started = Date.now();
  for (let seconds = 1; ; seconds = Math.min(seconds * 2, 20)) {
    const response = await fetch(`${url}/ready`, {
      headers,
      signal: AbortSignal.timeout(60_000),
    }).catch(() => undefined);
    if (response?.ok) return;
    const { reason, isLasting } = await describeRefusal(response);
    if (isLasting || Date.now() - started > PATIENCE_MS[response ? 'refused' : 'unreachable']) {
      throw new Error(`The functions are deployed, but ${url} is not healthy. ${reason}`);
    }
    report(`  ${reason} Trying again in ${seconds} s…`);
    await sleep(seconds * 1000);
  }
}

export function writeCurlLine(
  url: string,
  { isPublic, forBackend }: { isPublic: boolean; forBackend: boolean },
): string {
  const iam = 'Bearer $(gcloud auth print-identity-token)';
  const user = forBackend ? ['X-User-Id: demo'] : ['Authorization: Bearer $USER_TOKEN'];
  const headers = isPublic
    ? user
    : [`${forBackend ? '' : 'X-Serverless-'}Authorization: ${iam}`, ...user];
  return `curl ${url}/sessions ${headers.map((header) => `-H "${header}"`).join(' ')} -H "Content-Type: application/json" -d '{}'`;
}

async function describeRefusal(
  response: Response | undefined,
): Promise<{ reason: string; isLasting?: boolean }> {
  if (!response) return { reason: 'It does not answer.' };
  const problem = (await response.json().catch(() => undefined)) as
    { code?: string; detail?: string } | undefined;
  // No wait mends a wrong model or key.
  if (problem?.detail)
    return { reason: problem.detail, isLasting: /^model_/.test(problem.code ?? '') };
  const forbidden = 'Your account needs roles/run.invoker on it.';
  return { reason: response.status === 403 ? forbidden : `It answers ${response.status}.` };
}

/** Gives the agent the key to its full health check. It is made once, and read back ever after. */
export function withHealthKey(
  { dryRun }: Deployment,
  one: CloudFunction,
  service: Service | undefined,
): CloudFunction {
  if (one.kind !== 'agent' || dryRun) return one;
  const key = service?.healthKey ?? randomBytes(24).toString('hex');
  return { ...one, variables: { ...one.variables, [HEALTH_KEY_VARIABLE]: key } };
}
