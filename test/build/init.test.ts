import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { initProject } from '../../infra/init/init-project.js';
import { createProject } from './fixture-project.js';

test("init keeps a user's files, scripts and versions", async () => {
  const own = {
    scripts: { start: 'mine' },
    dependencies: { surehand: 'file:s.tgz', zod: '4.6.7' },
  };
  const root = createProject({ 'README.md': 'Mine', 'package.json': JSON.stringify(own) });
  const read = (name: string) => readFileSync(join(root, name), 'utf8');

  expect(await initProject(root, 'payments')).toEqual(['README.md']);
  expect(read('README.md')).toBe('Mine');
  const merged = read('package.json');
  expect(JSON.parse(merged)).toMatchObject({ ...own, type: 'module' });
  expect(JSON.parse(merged).dependencies).toHaveProperty('stripe');

  expect(await initProject(root, 'payments')).toContain('functions/agent.ts');
  expect(read('package.json')).toBe(merged);
});

test.each([
  ['package.json', '{', /not a valid package.json/],
  ['package.json', '[]', /not a valid package.json/],
  ['server.js', 'require("fs")', /holds code/],
])('init leaves a folder with %s of %j untouched', async (name, text, message) => {
  const root = createProject({ [name]: text });
  await expect(initProject(root, 'minimal')).rejects.toThrow(message);
  expect(readdirSync(root)).toEqual([name]);
});
