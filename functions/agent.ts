import { defineAgent } from 'surehand/agent';
import getGroup from './groups/get-group.js';
import listGroups from './groups/list-groups.js';
import lookupGroupTypes from './groups/lookup-group-types.js';
import getPayment from './payments/get-payment.js';
import listPayments from './payments/list-payments.js';
import processAuthorization from './payments/process-authorization.js';
import processPayment from './payments/process-payment.js';
import saveContact from './payments/save-contact.js';

export default defineAgent({
  instructions:
    'You help members pay their bills and find groups to join. Be brief, and write plain text.',
  tools: [
    processAuthorization,
    processPayment,
    saveContact,
    listPayments,
    getPayment,
    listGroups,
    getGroup,
    lookupGroupTypes,
  ],
  mcp: {},
});
