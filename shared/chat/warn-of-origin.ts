import type { AgentError } from '../client/index.js';

/** A browser reports a refusal by CORS as a lost connection. An agent that is up gives it away. */
export async function warnOfOrigin(url: string, error: unknown): Promise<void> {
  const { status } = error as AgentError;
  const answers = (path: string, mode: RequestMode): Promise<boolean> =>
    fetch(url.replace(/\/*$/, path), { mode, cache: 'no-store' }).then(Boolean, () => false);
  // With no status it is the page's own, such as from a token function that the local stack refused.
  if (status || !(await answers('/health', 'no-cors')) || (await answers('/sessions', 'cors')))
    return;
  console.error(
    `<surehand-chat>: ${url} answers, but this page may not read it. Add "${location.origin}" to the agent's allowedOrigins, and check that the agent is public.`,
  );
}
