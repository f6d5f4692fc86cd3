import { resolve } from 'node:path';
import * as z from 'zod';
import { initProject, TEMPLATES } from '../../init/init-project.js';
import { defineCommand, formatRows } from '../command.js';

export default defineCommand({
  options: {
    directory: {
      value: 'DIR',
      positional: true,
      help: "The project's folder.",
      default: '.',
      check: z.string().transform((path) => resolve(path)),
    },
    template: {
      value: 'NAME',
      help: 'minimal (two tools) or payments (the reference app).',
      default: 'minimal',
      check: z.enum(TEMPLATES, 'must be minimal or payments'),
    },
  },
  async run({ directory, template }) {
    const kept = await initProject(directory, template);
    if (kept.length > 0) console.log(`Kept as they were: ${kept.join(', ')}.`);
    if (kept.includes('.gitignore')) console.log('Have git ignore .env, .surehand/ and dist/.');
    const steps = formatRows([
      ['npm install', 'Install what it needs'],
      ['npm start', 'Run it and chat, with no key'],
      ['npm test', 'Run its test'],
    ]);
    console.log(`The project is in ${directory}. There:\n\n${steps}`);
  },
});
