// Format 1. Its confirmations and open turns are in test/agent/stored-format.test.ts.
import { commit } from 'surehand/store';
import { expect } from 'vitest';
import app from '../../../functions/agent.js';
import { sampleAccounts } from '../../../functions/payments/sample-accounts.js';
import { say, startAgent } from '../../support/agent.js';
import { askToPay, askToPayByCard, cutPrerequisite, manyPages, recordWith } from './recorder.js';

const scenario = recordWith(async ({ store, shop }) => ({
  agent: await startAgent({ store, tools: shop.defineTools(['getOrder', 'printOrder']) }),
}));

scenario('cut-prerequisite', cutPrerequisite);
scenario('many-pages', manyPages);

const withApp = recordWith(async ({ store }) => ({
  agent: await startAgent({ store, tools: app.tools }),
}));
const appScenario = (name, play) =>
  withApp(`app-${name}`, async (stage) => {
    await commit(sampleAccounts());
    return play(stage);
  });

appScenario('confirmation', askToPayByCard);

appScenario('payment-unknown', async (stage) => {
  const asked = await askToPay(stage, 'pm_card_timeoutAfterCharge');
  const { calls } = await stage.approve(asked, say('It may have gone through.'));
  expect(calls.at(-1).result.status).toBe('Unknown');
});
