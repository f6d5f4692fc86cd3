import { defineTool, failure, success, type Failure } from 'surehand';
import { commit, ConflictError } from 'surehand/store';
import * as z from 'zod';
import { chooseWording } from '../payments/wording/choose-wording.js';
import { codes, fingerprint } from './codes.js';
import { countUse } from './count-use.js';

const expired = (): Failure =>
  failure('no_code', 'No code is waiting, or it has expired. Offer a new one.');

export default defineTool({
  name: 'finishVerification',
  description: "Takes the one-time code that a guest was emailed, and opens the member's tools.",
  parameters: z.object({ oneTimeCode: z.string().regex(/^\d{6}$/) }),
  guests: true,
  // Otherwise the model could spend the account's attempts on guesses.
  from: { oneTimeCode: ['user'] },
  idempotent: true,
  cloud: { firestore: 'write' },
  async run({ oneTimeCode }, { guest, sessionId, idempotencyKey, locale }) {
    const code = guest ? await codes.get(fingerprint(sessionId)) : undefined;
    if (!code || code.data.expiresAt <= new Date()) return expired();
    const { account, userId, usedBy } = code.data;
    // A call whose answer was lost is sent again, and finds its own mark.
    if (usedBy !== null && usedBy !== idempotencyKey) return expired();

    // It is counted before it is compared, so that guesses made at once get no more.
    const refusal = usedBy === null && (await countUse('attempts', account));
    if (refusal) return refusal;
    if (!userId || code.data.fingerprint !== fingerprint(sessionId, oneTimeCode))
      return failure('wrong_code', 'That is not the newest code of this conversation.');
    try {
      await commit([codes.update(code, { usedBy: idempotencyKey })]);
    } catch (error) {
      if (error instanceof ConflictError) return expired();
      throw error;
    }
    // It gives no roles: an inbox is too little proof for staff.
    const receipt = chooseWording(locale).verification.verified;
    return success({ Verified: true }, { identify: { userId }, receipt });
  },
});
