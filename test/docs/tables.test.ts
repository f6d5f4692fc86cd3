import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { GUEST_LIMITS, readLimits } from '../../shared/agent/agent-options.js';
import { ROUTE_TABLE } from '../../shared/api/route-table.js';
import { readDoc, readSection } from './read-page.js';

const readSources = (pattern) => globSync(pattern).map((path) => readFileSync(path, 'utf8'));
const findAll = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);
const namesIn = (cell) => findAll(cell, /`([\w-]+)[^`]*`/g);
const sorted = (names) => [...new Set(names)].sort();

/** The cells of each row of the first table under a heading. */
function readTable(page, heading) {
  const [table] = /(^\|.*\n)+/m.exec(readSection(readDoc(page), heading));
  const rows = table.trimEnd().split('\n').slice(2);
  return rows.map((row) => findAll(row, /\| (.*?) *(?= \|)/g));
}

/** The members of an interface, read without compiling its file. */
function readMembers(path, name) {
  const file = ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest);
  const declaration = file.statements.find((statement) => statement.name?.text === name);
  return declaration.members.map((member) => member.name.text);
}

test.each([
  ['agent.md', 'Options', 'AgentOptions', 'agent/agent-options.ts'],
  ['tools.md', 'Options', 'ToolDefinition', 'tool/definition/tool-definition.ts'],
  ['side-effects.md', 'Confirmation', 'Question', 'tool/definition/tool-definition.ts'],
  ['deploy.md', '`cloud`', 'CloudSettings', 'tool/definition/cloud-settings.ts'],
  ['webhooks.md', 'Options', 'WebhookDefinition', 'webhook/define-webhook.ts'],
  ['api.md', 'The client', 'ClientOptions', 'client/create-requester.ts'],
  ['sign-in.md', 'OpenID Connect', 'OidcAuthOptions', 'auth/oidc-auth.ts'],
  ['website.md', 'Events', 'ChatEvents', 'chat/events.ts'],
])('%s, under "%s", lists the members of %s', (page, heading, type, path) => {
  const listed = readTable(page, heading).flatMap(([cell]) => namesIn(cell));
  expect(sorted(listed)).toEqual(sorted(readMembers(`shared/${path}`, type)));
});

test.each([
  ['agent.md', 'Limits', readLimits()],
  ['sign-in.md', 'Guests', GUEST_LIMITS],
])('%s, under "%s", has each default', (page, heading, defaults) => {
  const listed = readTable(page, heading).map(([name, value]) => [
    namesIn(name)[0],
    value === 'None' ? Infinity : Number(value.replaceAll(',', '')),
  ]);
  expect(Object.fromEntries(listed)).toEqual(defaults);
});

test('api.md lists every route', () => {
  const listed = readTable('api.md', 'Routes').flatMap(([cell]) => findAll(cell, /`(.+?)`/g));
  const routes = Object.keys(ROUTE_TABLE).map((route) => route.replace(/\{\w+\}/g, '{id}'));
  expect(sorted(listed)).toEqual(sorted(routes));
});

test("api.md lists each of the agent's errors under its status", () => {
  const source = readSources('shared/{agent,auth,http}/**/*.ts')
    .join('\n')
    .replace(/^.*@example.*$/gm, '');
  const thrown = [
    ...[...source.matchAll(/new HttpProblem\(\s*(\d+),\s*'(\w+)'/g)].map(
      ([, status, code]) => `${status} ${code}`,
    ),
    // These two helpers take the code, and fix the status.
    ...findAll(source, /\blasting\(\s*'(\w+)'/g).map((code) => `502 ${code}`),
    ...findAll(source, /\bcollect\(\w+, '(\w+)'/g).map((code) => `400 ${code}`),
  ];
  const listed = readTable('api.md', 'Errors').flatMap(([status, codes]) =>
    namesIn(codes).map((code) => `${status} ${code}`),
  );
  expect(sorted(listed)).toEqual(sorted(thrown));
});

test("tools.md lists Surehand's own codes of a failure, and no others", () => {
  const source = readSources('shared/**/*.ts')
    .join('\n')
    .replace(/^.*@example.*$/gm, '');
  const listed = readTable('tools.md', 'Error codes').flatMap(([cell]) => namesIn(cell));
  const given = [
    ...findAll(/export type ErrorCode =[^;]+/.exec(source)[0], /'(\w+)'/g),
    ...findAll(source, /\bfailure\(\s*'(\w+)'/g),
  ];
  expect(given.filter((code) => !listed.includes(code))).toEqual([]);
  expect(listed.filter((code) => !source.includes(`'${code}'`))).toEqual([]);
});

test('every test that guarantees.md names is there', () => {
  const named = findAll(readDoc('guarantees.md'), /`([\w-]+\/[\w-]+)` +\|$/gm);
  expect(named.length).toBeGreaterThan(15);
  expect(named.filter((name) => globSync(`test/${name}{,.slow}.test.ts`).length === 0)).toEqual([]);
});
