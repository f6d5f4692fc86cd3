import { defineTool, success } from 'surehand';
import * as z from 'zod';

// Its steps do no work, so all that they cost is Surehand's.
export default defineTool({
  name: 'takeSteps',
  description: 'Takes steps, whose results have these many bytes.',
  parameters: z.object({ steps: z.number(), first: z.number(), others: z.number() }),
  async run({ steps, first, others }, { step }) {
    let bytes = 0;
    for (let index = 0; index < steps; index++) {
      const run = () => 'x'.repeat(index === 0 ? first : others);
      bytes += (await step(`step ${index}`, { run, find: () => undefined, undo() {} })).length;
    }
    return success({}, { receipt: `${bytes} bytes.` });
  },
});
