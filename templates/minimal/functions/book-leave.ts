import { defineTool, failure, success } from 'surehand';
import * as z from 'zod';
import { calendar, payroll } from './office.js';

export default defineTool({
  name: 'bookLeave',
  description: 'Books leave for the user.',
  parameters: z.object({ firstDate: z.iso.date(), lastDate: z.iso.date() }),
  cloud: { firestore: 'write' },
  confirm({ firstDate, lastDate }) {
    if (lastDate < firstDate)
      return failure('invalid_arguments', 'The last date is before the first.');
    return `Book leave from ${firstDate} to ${lastDate}?`;
  },
  async run(dates, { step, userId }) {
    const absence = { ...dates, userId };
    await step('block the calendar', {
      run: (key) => calendar.block(key, absence),
      idempotent: true,
      undo: { run: (block) => calendar.free(block.id), idempotent: true },
    });
    await step('tell payroll', {
      run: (key) => payroll.file(absence, key),
      find: (key) => payroll.find(key),
    });
    return success(dates, { receipt: `Your leave from ${dates.firstDate} is booked.` });
  },
});
