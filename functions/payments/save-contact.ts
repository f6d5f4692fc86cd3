import { defineTool, success } from 'surehand';
import * as z from 'zod';

export default defineTool({
  name: 'saveContact',
  description: "Saves the user's name and email address, to remember them.",
  parameters: z
    .object({
      name: z.string().trim().min(1).max(200).optional().describe("The user's own name."),
      email: z.email().max(254).optional(),
    })
    .refine(({ name, email }) => name ?? email, 'Give a name, an email or both.'),
  // Otherwise a group's description could talk the model into saving another address.
  from: { email: ['user'] },
  remember: { name: 'user', email: 'user' },
  idempotent: true,
  run: (contact) => success(contact),
});
