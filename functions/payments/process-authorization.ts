import { defineTool, failure, success, toIdKey } from 'surehand';
import { commit, ConflictError } from 'surehand/store';
import * as z from 'zod';
import { billingId } from './billing-id.js';
import { documentId } from './document-id.js';
import { accounts, authorizations } from './ledger.js';
import { AUTHORIZATION_MINUTES, minutesFromNow } from './settings.js';

export default defineTool({
  name: 'processAuthorization',
  description: 'Authorizes a billing account, so that it can then be charged.',
  parameters: z.object({ billingId }),
  remember: { billingId: 'user' },
  idempotent: true,
  cloud: { firestore: 'write' },
  async run({ billingId }, context) {
    const { userId } = context;
    const account = (await accounts.get(billingId))?.data;
    // One answer for "not yours" and "not there", so that billing IDs cannot be probed.
    if (account?.userId !== userId) {
      return failure('not_found', 'This user has no billing account with that ID.');
    }
    if (!account.active) return failure('account_inactive', 'That billing account is closed.');

    const id = documentId(context);
    const expiresAt = minutesFromNow(AUTHORIZATION_MINUTES);
    const { paidOnPages } = account;
    await commit([
      authorizations.create(id, { userId, billingId, state: 'open', expiresAt, paidOnPages }),
    ]).catch((error: unknown) => {
      // A repeat of this call must not reopen an authorization that was used.
      if (!(error instanceof ConflictError)) throw error;
    });
    return success({ IdKey: toIdKey('Authorization', id), BillingId: billingId });
  },
});
