import { webhookUrl, type Display, type Log } from 'surehand';
import { isLocal } from './is-local.js';

export interface Email {
  to: string;
  subject: string;
  text: string;
}

export interface Mailer {
  /** It logs a failure, and never throws. */
  send(email: Email): Promise<void>;
  display?: Display;
}

/** Resend, or on a developer's machine the sandbox mailbox. Without either, it logs why. */
export function findMailer(log: Log): Mailer | undefined {
  const { RESEND_API_KEY: key, RESEND_BASE_URL: base, MAIL_FROM: from } = process.env;
  async function post(url: string, body: object, headers = {}): Promise<void> {
    try {
      const response = await fetch(url, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...headers },
        body: JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.timeout(10_000),
      });
      // The body is not logged, since it may quote the email.
      if (!response.ok) log.error('The mail service refused an email', { status: response.status });
      await response.body?.cancel();
    } catch (error) {
      // Nor is the message, which quotes a key that is malformed.
      const { name, cause } = error as Error & { cause?: { code?: string } };
      log.error('The mail service was not reached', { reason: cause?.code ?? name });
    }
  }

  if (key && from) {
    const url = new URL('/emails', base || 'https://api.resend.com').href;
    return { send: (email) => post(url, { from, ...email }, { authorization: `Bearer ${key}` }) };
  }
  if (!key && isLocal()) {
    const url = webhookUrl('mailbox');
    const display = { type: 'link', label: 'Open the sandbox mailbox', url };
    return { send: (email) => post(url, email), display };
  }
  log.error('Sending email needs both RESEND_API_KEY and MAIL_FROM');
  return undefined;
}
