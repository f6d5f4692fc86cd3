import type { GoogleAuth } from 'google-auth-library';
import { lightFetch } from '../../http/light-fetch.js';
import { requireSetting } from '../../http/settings.js';
import { deriveId } from '../storage/ids.js';
import type { Job } from './job.js';

const TIMEOUT_MS = 5000;
// The most that Cloud Tasks allows. Cloud Run's own timeout comes first.
const DISPATCH_DEADLINE = '1800s';

let auth: Promise<GoogleAuth> | undefined;

/** Creating a task is one REST request, and Google's client for it is as heavy as Firestore's. */
export async function createTask(queue: string, job: Job, at: number | undefined): Promise<void> {
  const service = process.env.SUREHAND_TASKS_URL || 'https://cloudtasks.googleapis.com';
  const agentUrl = requireSetting('SUREHAND_AGENT_URL');
  const task = {
    ...(at !== undefined && {
      name: `${queue}/tasks/${deriveId(job.kind, job.id, at)}`,
      scheduleTime: new Date(at).toISOString(),
    }),
    dispatchDeadline: DISPATCH_DEADLINE,
    httpRequest: {
      url: `${agentUrl.replace(/\/$/, '')}/tasks`,
      httpMethod: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: Buffer.from(JSON.stringify(job)).toString('base64'),
      oidcToken: {
        serviceAccountEmail: requireSetting('SUREHAND_TASKS_ACCOUNT'),
        audience: new URL(agentUrl).origin,
      },
    },
  };
  const response = await lightFetch(`${service}/v2/${queue}/tasks`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(service.startsWith('https:') && { authorization: `Bearer ${await fetchAccessToken()}` }),
    },
    body: JSON.stringify({ task }),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const answer = await response.text();
  if (response.ok || response.status === 409) return;
  throw new Error(`Cloud Tasks answered ${response.status}: ${answer.slice(0, 500)}`);
}

async function fetchAccessToken(): Promise<string | null | undefined> {
  auth ??= import('google-auth-library').then(
    ({ GoogleAuth }) =>
      new GoogleAuth({ scopes: 'https://www.googleapis.com/auth/cloud-platform' }),
  );
  return (await auth).getAccessToken();
}
