import { setTimeout as sleep } from 'node:timers/promises';
import { gcloud } from './gcloud.js';

// A refusal may be IAM's propagation delay. An address that does not answer at all is not.
const PATIENCE_MS = { refused: 7 * 60_000, unreachable: 20_000 };

/** Waits until the agent answers, and can itself reach its store and every tool. */
export async function checkHealth(
  url: string,
  isPublic: boolean,
  report: (progress: string) => void,
): Promise<void> {
  report('Checking that the agent reaches its store and its tools…');
  const needsToken = !isPublic && url.startsWith('https:');
  const headers: Record<string, string> = needsToken
    ? { authorization: `Bearer ${await fetchIdentityToken(url)}` }
    : {};
  const started = Date.now();
  for (let seconds = 1; ; seconds = Math.min(seconds * 2, 20)) {
    const response = await fetch(`${url}/ready`, {
      headers,
      signal: AbortSignal.timeout(60_000),
    }).catch(() => undefined);
    if (response?.ok) return;
    const reason = await describeRefusal(response);
    if (Date.now() - started > PATIENCE_MS[response ? 'refused' : 'unreachable']) {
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

/** A service account must name the audience, and a person may not. */
async function fetchIdentityToken(url: string): Promise<string> {
  const command = ['auth', 'print-identity-token'];
  const token = await gcloud([...command, `--audiences=${url}`])
    .catch(() => gcloud(command))
    .catch((cause: Error) => {
      throw new Error(
        `The functions are deployed, but gcloud gave no ID token for the health check (${cause.message}). --skip-health-check leaves it out.`,
        { cause },
      );
    });
  return token.trim();
}

async function describeRefusal(response: Response | undefined): Promise<string> {
  if (!response) return 'It does not answer.';
  const problem = (await response.json().catch(() => undefined)) as { detail?: string } | undefined;
  if (problem?.detail) return problem.detail;
  return response.status === 403
    ? 'Your account needs roles/run.invoker on it.'
    : `It answers ${response.status}.`;
}
