import * as z from 'zod';
import { HttpProblem } from '../../../http/problem.js';
import { checkText } from '../request-bodies.js';
import { isOwnId } from './messages.js';

/** The part of AG-UI's run input that is read. It is built on first use, not on a cold start. */
export const runInputSchema = z.lazy(() =>
  z.object({
    threadId: z.string().min(1).describe("A session's key."),
    runId: z.string(),
    messages: z
      .array(z.object({ id: z.string().min(1), role: z.string(), content: z.unknown().optional() }))
      .describe('Only the newest with the role `user` is read.'),
    resume: z
      .array(
        z.object({
          interruptId: z.string(),
          status: z.enum(['resolved', 'cancelled']),
          payload: z
            .unknown()
            .optional()
            .describe('`{ approved: true }` or `{ approved: false }`.'),
        }),
      )
      .nullish(),
  }),
);

export type RunInput = z.infer<typeof runInputSchema>;

export interface UserMessage {
  id: string;
  text: string;
  isLast: boolean;
}

export interface Resume {
  confirmationId: string;
  verdict: 'approve' | 'decline' | 'cancel';
}

/** The newest user message, unless it came from the log. */
export function readUserMessage({ messages }: RunInput): UserMessage | undefined {
  const message = messages.findLast(({ role }) => role === 'user');
  if (!message || isOwnId(message.id)) return undefined;
  const { id, content } = message;
  const text = Array.isArray(content) ? content.map(readPart).join('\n') : content;
  if (typeof text !== 'string' || !/\S/.test(text)) {
    throw invalid('The newest user message has no text.');
  }
  return { id, text: checkText(text), isLast: message === messages.at(-1) };
}

export function readResume({ resume }: RunInput): Resume | undefined {
  const [entry, another] = resume ?? [];
  if (!entry) return undefined;
  if (another) throw invalid('Only one interrupt is open at a time, so resume takes one entry.');
  const { interruptId: confirmationId, status, payload } = entry;
  if (status === 'cancelled') return { confirmationId, verdict: 'cancel' };
  const { approved, editedArgs } = fieldsOf(payload);
  if (typeof approved !== 'boolean') {
    throw invalid("A resume's payload must be { approved: true } or { approved: false }.");
  }
  // The person would believe that they had approved something other than what runs.
  if (approved && editedArgs !== undefined) {
    throw invalid('An approval cannot have editedArgs. Decline, and ask for the change in words.');
  }
  return { confirmationId, verdict: approved ? 'approve' : 'decline' };
}

function readPart(part: unknown): string {
  const { type, text } = fieldsOf(part);
  if (type === 'text' && typeof text === 'string') return text;
  throw invalid('The newest user message has a part that is not text. The agent takes only text.');
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return typeof value === 'object' ? { ...value } : {};
}

function invalid(detail: string): HttpProblem {
  return new HttpProblem(400, 'invalid_request', detail);
}
