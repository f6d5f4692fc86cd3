import { defineTool, failure, success } from 'surehand';
import * as z from 'zod';

export default defineTool({
  name: 'askForPerson',
  description:
    'Hands the conversation over to a person on the staff. Use it when the user wants to talk or speak to a human.',
  parameters: z.object({
    note: z
      .string()
      .trim()
      .min(1)
      .max(1000)
      .optional()
      .describe('For staff: what the user needs, and what has been tried.'),
  }),
  idempotent: true,
  run({ note = 'The user asked for a person.' }, { sessionId }) {
    if (!sessionId) {
      const message = 'Staff can only join a conversation with the agent, and this call has none.';
      return failure('no_conversation', message, {
        instructions: ['Tell the user to ask for a person in the chat.'],
      });
    }
    return success(
      { Message: 'Staff have been asked to join, and will answer here.' },
      { handOver: { roles: ['staff'], note } },
    );
  },
});
