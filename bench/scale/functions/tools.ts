import { defineTool, defineToolset, fields, success } from 'surehand';
import * as z from 'zod';
import takeSteps from '../../steps/functions/take-steps.js';

const askForPerson = defineTool({
  name: 'askForPerson',
  description: 'Hands the conversation over.',
  parameters: z.object({}),
  run: () => success({}, { handOver: { roles: ['staff'], note: 'A person is wanted.' } }),
});

const weighFile = defineTool({
  name: 'weighFile',
  description: 'Counts the bytes of a file.',
  parameters: z.object({ file: fields.file() }),
  run: async ({ file }) => success({}, { receipt: `${(await file.bytes()).length} bytes.` }),
});

export default defineToolset({ name: 'tools', tools: [askForPerson, weighFile, takeSteps] });
