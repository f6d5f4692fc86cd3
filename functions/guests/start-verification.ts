import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { defineTool, failure, success } from 'surehand';
import { commit } from 'surehand/store';
import * as z from 'zod';
import { chooseWording } from '../payments/wording/choose-wording.js';
import { codes, fingerprint } from './codes.js';
import { countUse } from './count-use.js';
import { findMailer } from './find-mailer.js';
import { members } from './members.js';
import { CODE_MINUTES, SENDING_SECONDS } from './settings.js';

// A stranger's address gets the same answer as a member's, in the same time, under the same limits.
export default defineTool({
  name: 'startVerification',
  description: 'Emails a guest a one-time code, to verify or prove who they are.',
  parameters: z.object({ email: z.email().max(254) }),
  guests: true,
  from: { email: ['user'] },
  idempotent: true,
  cloud: { firestore: 'write', optionalSecrets: ['RESEND_API_KEY'] },
  async run({ email }, { guest, sessionId, locale, log }) {
    if (!guest || !sessionId) return failure('not_a_guest', 'The user is known already.');
    const mailer = findMailer(log);
    if (!mailer) return failure('mail_unavailable', 'No email can be sent. The user must sign in.');
    const to = email.toLowerCase();
    const account = fingerprint(to);
    const refusal = await countUse('sendings', account);
    if (refusal) return refusal;

    const code = String(randomInt(100_000, 1_000_000));
    const userId = (await members.get(to))?.data.userId ?? null;
    const expiresAt = new Date(Date.now() + CODE_MINUTES * 60_000);
    const kept = { account, userId, fingerprint: fingerprint(sessionId, code), expiresAt };
    await commit([codes.set(fingerprint(sessionId), { ...kept, usedBy: null })]);

    const { subject, body, sent } = chooseWording(locale).verification;
    // It is not awaited, since a slow or failed sending would give a member away.
    if (userId) void mailer.send({ to, subject, text: body({ code, minutes: `${CODE_MINUTES}` }) });
    await sleep(SENDING_SECONDS * 1000);
    return success(
      { Message: 'If that address belongs to a member, a code is on its way there.' },
      {
        receipt: sent({ email: to }),
        display: mailer.display,
        instructions: ['Ask for the one-time code, then call finishVerification.'],
      },
    );
  },
});
