import { describe, expect, test } from 'vitest';
import { defineAgent } from '../../shared/agent/index.js';
import { defineToolset } from '../../shared/index.js';
import { call, outcomesOf, spyTool, startSession } from '../support/agent.js';
import { skipTime, stopClock } from '../support/durability.js';

describe('with sixty tools', () => {
  async function start() {
    stopClock();
    const woken = [];
    const names = [
      ...[...Array(57).keys()].map((at) => `tool${at}`),
      'findParcel',
      'verify',
      'sendRefund',
    ];
    const tools = names.map((name) => {
      const tool = spyTool(name, { after: name === 'sendRefund' ? ['verify'] : [] });
      const fetchManifest = async () => (woken.push(name), tool.manifest);
      return { ...tool, fetchManifest };
    });
    const { session, model } = await startSession({ tools });
    const wokenBy = async (text) => (await session.send(text), woken.splice(0));
    return { model, wokenBy };
  }

  test('a turn wakes five, which are those that its words or its calls point to', async () => {
    const { model, wokenBy } = await start();
    expect(await wokenBy('hi')).toHaveLength(5);
    expect(await wokenBy('Where is my parcel?')).toEqual(['findParcel']);
    expect(await wokenBy('Refunds, please')).toEqual(['verify', 'sendRefund']);
    skipTime(60_000);
    model.script.push(call('verify'));
    await wokenBy('1234');
    expect(await wokenBy('ok')).toEqual(['verify', 'sendRefund']);
  });
});

describe('a toolset', () => {
  test('gives its tools, and its instructions only to a user who may call one', async () => {
    const tools = [spyTool('a', { roles: ['staff'] }), spyTool('b', { roles: ['staff'] })];
    const crm = defineToolset({ name: 'crm', tools, instructions: 'Ids begin with C.' });
    const { session, model } = await startSession({
      tools: [crm],
      instructions: 'Be brief.',
      script: [call('b')],
    });
    const prompt = () => model.last().systemInstruction.parts[0].text;
    expect(outcomesOf(await session.send('Go', { 'x-user-roles': 'staff' }))).toEqual(['Success']);
    expect(prompt()).toMatch(/^Be brief\.\n\nFor a, b:\nIds begin with C\.\n\nRules/);
    await session.send('Go');
    expect(prompt()).toMatch(/^Be brief\.$/);
  });

  test('is granted what its tools need', () => {
    const tools = [
      spyTool('a', { cloud: { firestore: 'write', secrets: ['A'], variables: { X: '1' } } }),
      spyTool('b', { cloud: { firestore: 'read', secrets: ['A', 'B'] } }),
    ];
    expect(defineToolset({ name: 'crm', tools, cloud: { memory: '1Gi' } }).cloud).toEqual({
      memory: '1Gi',
      firestore: 'write',
      secrets: ['A', 'B'],
      variables: { X: '1' },
    });
  });

  const set = (name, ...tools) => defineToolset({ name, tools, cloud: { variables: { X: '1' } } });
  test.each([
    [() => [set('crm')], 'needs a list of tools'],
    [() => [set('agent', spyTool('a'))], 'belong to other functions'],
    [() => [set('crm', set('inner', spyTool('a')))], 'was not made by defineTool'],
    [() => [set('crm', spyTool('a', { cloud: { public: true } }))], 'a has cloud.public'],
    [() => [set('crm', spyTool('a', { cloud: { variables: { X: '2' } } }))], 'X a second value'],
    [() => [set('crm', spyTool('a')), spyTool('a')], 'Two tools are named a'],
    [() => [set('crm', spyTool('crm'))], 'no other toolset or tool has'],
  ])('a mistake is named: %#', (tools, message) => {
    expect(() => defineAgent({ tools: tools() })).toThrow(message);
  });
});
