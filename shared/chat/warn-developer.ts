import type { AgentError } from '../client/index.js';

/** Tells the console of a fault in the page's set-up, which the user can do nothing about. */
export async function warnDeveloper(
  { localName }: Element,
  url: string,
  error: unknown,
): Promise<void> {
  const { status, message } = error as AgentError;
  if (status === 400) console.error(`<${localName}>: ${message}`);
  // A browser reports a refusal by CORS as a lost connection. An agent that is up gives it away.
  const answers = (path: string, mode: RequestMode): Promise<boolean> =>
    fetch(url.replace(/\/*$/, path), { mode, cache: 'no-store' }).then(Boolean, () => false);
  // With no status it is the page's own, such as from a token function that the local stack refused.
  if (status || !(await answers('/health', 'no-cors')) || (await answers('/sessions', 'cors')))
    return;
  console.error(
    `<${localName}>: ${url} answers, but this page may not read it. Add "${location.origin}" to the agent's allowedOrigins, and check that the agent is public.`,
  );
}
