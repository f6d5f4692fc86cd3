import { defineAgent } from 'surehand/agent';
import bookLeave from './book-leave.js';
import countWorkingDays from './count-working-days.js';

export default defineAgent({
  instructions: 'You help people plan their work. Be brief, and write plain text.',
  tools: [countWorkingDays, bookLeave],
});
