import { defineTool, failure, success } from 'surehand';
import * as z from 'zod';

const DAY = 86_400_000;

export default defineTool({
  name: 'countWorkingDays',
  description: 'Counts the working days, Monday to Friday, between two dates. Ignores holidays.',
  parameters: z.object({
    firstDate: z.iso.date().describe('The first day that counts.'),
    lastDate: z.iso.date().describe('The last day that counts.'),
  }),
  readOnly: true,
  run({ firstDate, lastDate }) {
    if (lastDate < firstDate) {
      return failure('invalid_arguments', 'The last date is before the first.');
    }
    const end = Date.parse(lastDate);
    let workingDays = 0;
    for (let time = Date.parse(firstDate); time <= end; time += DAY) {
      const weekday = new Date(time).getUTCDay();
      if (weekday >= 1 && weekday <= 5) workingDays += 1;
    }
    return success({ workingDays });
  },
});
