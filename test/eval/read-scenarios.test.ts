import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readScenarios } from '../../infra/eval/read-scenarios.js';
import { createProject } from '../build/fixture-project.js';

const read = (text: string | Buffer) =>
  readScenarios([join(createProject({ 'one.yaml': text }), 'one.yaml')], ['pay'])[0];
const PLAIN = 'turns:\n  - say: 20.00\n  - approve: true\nexpect:\n  calls:\n    - name: pay\n';

test.each([
  ['nothing odd', PLAIN],
  ['a BOM and CRLF', `\ufeff${PLAIN.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${PLAIN}`, 'utf16le')],
  ['stray spaces', PLAIN.replaceAll('\n', ' \t\n')],
  ['no-break spaces', PLAIN.replaceAll('\n', ' \n').replaceAll(' ', '\u00a0')],
])('reads the same with %s', (_name, text) => {
  expect(read(text)).toMatchObject({
    turns: [{ say: '20.00' }, { approve: true }],
    expect: { calls: [{ name: 'pay' }] },
  });
});

test.each([
  ['approve', 'aprove', /one\.yaml:3: .*aprove/],
  ['true', 'false', /one\.yaml:3: .*must be true/],
  ['name: pay', 'name: pya', /one\.yaml:6: there is no tool pya/],
  ['  calls', '\tcalls', /one\.yaml:5: Tabs/],
  ['20.00', 'Note: this', /one\.yaml:2: /],
  ['20.00', 'Pay order #12', /one\.yaml:2: .*quotes/],
])('%j written as %j is named by file and line', (right, wrong, message) => {
  expect(() => read(PLAIN.replace(right, wrong))).toThrow(message);
});
