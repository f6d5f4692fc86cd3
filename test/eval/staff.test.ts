import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/stack.js';
import { createStaffProject } from '../support/staff-project.js';

const ASK = '{ say: voucher }, { approve: true }';
const DONE = 'receipts: [{ status: done }]';
const NONE = 'forbidden: [stamp]';
const CASES = {
  approved: [
    `${ASK}, { staff: { approve: 80.00 } }`,
    `${DONE}, calls: [{ name: voucher, status: Success }], reply: There is news`,
  ],
  refused: [
    `${ASK}, { staff: { refuse: true, note: Too soon } }`,
    'receipts: [{ status: not_done, text: Too soon }], calls: [{ name: voucher, code: refused_by_staff }]',
  ],
  handedBack: [
    '{ say: person }, { staff: { say: Hello } }, { staff: { close: true } }, { say: stamp }',
    'calls: [person, stamp]',
  ],
  quiet: ['{ say: hush }, { approve: true }, { staff: { approve: true } }', NONE],
  noCalls: ['{ say: stamp }', 'calls: []', 'No call was wanted'],
  notClosed: ['{ say: person }, { say: stamp }', 'calls: [stamp]', 'No call matched'],
  notDone: [`${ASK}, { staff: { refuse: true } }`, DONE, 'The receipts are'],
  otherSummary: [`${ASK}, { staff: { approve: 90.00 } }`, NONE, 'an approval with "90.00"'],
  otherRole: [`${ASK}, { staff: { approve: true, roles: cook } }`, NONE, 'in the inbox of cook'],
  ownRequest: [`${ASK}, { staff: { approve: true, user: demo } }`, NONE, 'demo did not ask for'],
  noHandOver: [`${ASK}, { staff: { close: true } }`, NONE, 'Turn 3 wanted a hand-over'],
};

test('a scenario plays staff, is judged on what follows, and alerts no help desk', async () => {
  const files = Object.entries(CASES).map(([name, [turns, wanted]]) => [
    `evals/${name}.yaml`,
    `turns: [${turns}]\nexpect: { ${wanted} }`,
  ]);
  const alert = `onInboxItem: () => console.error('The help desk is alerted.'),`;
  const project = createStaffProject(Object.fromEntries(files), alert);
  const { output } = await runCli(['eval', '--json', 'report.json'], { project });

  expect(output).toContain(`of ${files.length} scenarios`);
  expect(output).not.toContain('The help desk');
  const { scenarios } = JSON.parse(readFileSync(join(project, 'report.json'), 'utf8'));
  for (const { name, runs } of scenarios) {
    const failure = CASES[name][2];
    expect(runs[0].failures, name).toEqual(failure ? [expect.stringContaining(failure)] : []);
  }
});
