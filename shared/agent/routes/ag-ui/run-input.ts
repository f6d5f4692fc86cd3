import type * as z from 'zod';
import type { agUiRunRequest } from '../../../api/requests.js';
import { HttpProblem } from '../../../http/problem.js';
import { checkText } from '../check-text.js';
import { isOwnId } from './messages.js';

export type RunInput = z.infer<typeof agUiRunRequest>;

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
