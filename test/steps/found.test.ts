// Faults that the simulation found.
import { expect, test, vi } from 'vitest';
import { failure } from '../../shared/index.js';
import { call, together } from '../support/agent.js';
import { skipTime } from '../support/durability.js';
import { redeployable } from '../support/dying.js';
import { DAY, startStaffed } from '../support/staff.js';
import { approve, losing, openShop, statusesOf, threeSteps } from './shop.js';

const declined = () => failure('declined', 'It was declined.');

test('it is not partly done if all that may stand is a step whose undo is in doubt', async () => {
  const shop = openShop();
  Object.assign(shop.faults, { b: [declined], una: [losing] });
  const undo = shop.step('a').undo.run;
  const { status, stuck } = await approve(threeSteps(shop, { a: { undo } }));
  expect([shop.names(), statusesOf(await stuck())]).toEqual([['a', 'una'], 'undo_in_doubt failed']);
  expect(await status()).toBe('unknown');
});

test('each watched step is watched, and not only the last', async () => {
  const [shop, watched] = [openShop(), { watchSeconds: 30 * 86_400 }];
  const { status, pass } = await approve(threeSteps(shop, { a: watched, c: watched }));
  shop.faults['find a'] = [declined];
  await pass(DAY);
  expect([await status(), shop.names()]).toEqual(['not_done', ['a', 'b', 'c', 'unc', 'unb']]);
});

test('a call is still a repeat when the first was approved under a changed summary', async () => {
  const shop = openShop();
  let summary = 'For 1?';
  const confirm = () => summary;
  const script = [together(call('move'), call('move'))];
  const { session } = await startStaffed({ tool: threeSteps(shop, {}, { confirm }), script });
  const asked = await session.send('Move it');
  summary = 'For 2?';
  const turn = await session.approve(await session.approve(asked));
  expect([shop.names(), turn.confirmation?.summary]).toEqual([['a', 'b', 'c'], undefined]);
});

test('a step in doubt is not run again once a deploy has made it not idempotent', async () => {
  const shop = openShop();
  const deploy = (idempotent) => threeSteps(shop, { b: { find: undefined, idempotent } });
  const tool = redeployable(deploy(true));
  shop.faults.b = [(apply) => (tool.redeploy(deploy(false)), losing(apply))];
  const { stuck } = await approve(tool);
  expect(shop.names()).toEqual(['a', 'b']);
  expect(await stuck()).toMatchObject({ reason: 'handler', isInDoubt: true });
});

test('a turn whose action a job has taken further says that it is pending', async () => {
  const shop = openShop();
  const chat = await startStaffed({ tool: threeSteps(shop), script: [call('move')] });
  let release, sweeping;
  shop.faults.a = [losing];
  shop.faults.b = [(apply) => new Promise((resolve) => (release = resolve)).then(apply)];
  shop.faults['find a'] = [
    async () => {
      skipTime(300_000);
      sweeping = chat.sweep().then(() => chat.pass(1000));
      await vi.waitUntil(() => release, { timeout: 5000 });
      return shop.made[0];
    },
  ];
  const turn = await chat.session.approve(await chat.session.send('Move it'));
  release();
  await sweeping;
  await chat.pass(5000);
  expect([turn.receipts[0].status, (await chat.lastReceipt()).status]).toEqual(['pending', 'done']);
  expect(shop.names()).toEqual(['a', 'b', 'c']);
});
