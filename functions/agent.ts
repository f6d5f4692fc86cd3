import { defineAgent } from 'surehand/agent';
import deleteGroup from './groups/delete-group.js';
import getGroup from './groups/get-group.js';
import joinGroup from './groups/join-group.js';
import listGroups from './groups/list-groups.js';
import lookupGroupTypes from './groups/lookup-group-types.js';
import saveGroup from './groups/save-group.js';
import finishVerification from './guests/finish-verification.js';
import mailbox from './guests/mailbox.js';
import startVerification from './guests/start-verification.js';
import createPaymentLink from './payments/create-payment-link.js';
import getPayment from './payments/get-payment.js';
import listBalances from './payments/list-balances.js';
import listPayments from './payments/list-payments.js';
import processAuthorization from './payments/process-authorization.js';
import processPayment from './payments/process-payment.js';
import refundPayment from './payments/refund-payment.js';
import saveContact from './payments/save-contact.js';
import sandbox from './payments/webhooks/sandbox.js';
import stripe from './payments/webhooks/stripe.js';
import askForPerson from './support/ask-for-person.js';

export default defineAgent({
  instructions:
    'You help members see what they owe, pay their bills, get refunds and find groups to join. Be brief, and write plain text.',
  tools: [
    processAuthorization,
    processPayment,
    createPaymentLink,
    saveContact,
    listBalances,
    listPayments,
    getPayment,
    refundPayment,
    listGroups,
    getGroup,
    joinGroup,
    lookupGroupTypes,
    saveGroup,
    deleteGroup,
    askForPerson,
    startVerification,
    finishVerification,
  ],
  // `files` stays off, because this app asks for cards, and a card in a photo cannot be hidden.
  guests: true,
  confirmByText: true,
  webhooks: [stripe, sandbox, mailbox],
  audit: { roles: ['auditor', 'staff'] },
  mcp: {},
});
