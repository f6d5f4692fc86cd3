import type * as z from 'zod';
import { LONGEST_MESSAGE, type agUiRunRequest } from '../../../api/requests.js';
import { HttpProblem } from '../../../http/problem.js';
import { MIB } from '../../../http/read-body.js';
import type { JudgedFile } from '../../sessions/files.js';
import { checkText } from '../check-text.js';
import { isEdited, isOwnId } from './messages.js';
import { fieldsOf, isUsable, readContent, type UserContent } from './read-content.js';

type RunInput = z.infer<typeof agUiRunRequest>;

/** A user message under an id that the front end gave it. */
export interface UserMessage extends UserContent {
  id: string;
  /** The front end shows a reply to it, and a later user message. */
  isHistory: boolean;
  isLast: boolean;
  /** What `attached` turned out to be, or why it cannot be taken. */
  files?: JudgedFile[] | HttpProblem;
}

export interface Resume {
  confirmationId: string;
  verdict: 'approve' | 'decline' | 'cancel';
}

/** All that is kept of a body while its run lasts. */
export interface Run extends Pick<RunInput, 'threadId' | 'runId' | 'resume'> {
  messages: UserMessage[];
  /** A stored message has come back with other content. */
  hasEdit: boolean;
}

export function readRun(
  { threadId, runId, resume, messages: all }: RunInput,
  takesFiles: boolean,
): Run {
  const newest = all.findLastIndex(({ role }) => role === 'user');
  const lastReply = all.findLastIndex(({ role }) => role === 'assistant');
  const run: Run = { threadId, runId, resume, messages: [], hasEdit: false };
  for (const [index, { id, role, content }] of all.entries()) {
    if (role !== 'user') continue;
    const { text, attached, skipped } = readContent(content, takesFiles);
    if (isOwnId(id)) {
      run.hasEdit ||= skipped.length + attached.length > 0 || isEdited(id, text);
      continue;
    }
    // Enough of it to be refused as too long. The round trip is `checkText`'s, and makes a copy.
    const kept = Buffer.from(text.slice(0, 2 * LONGEST_MESSAGE + 1)).toString();
    if (index === newest) {
      if (!isUsable({ text, attached }) && skipped.length === 0)
        throw invalid('The newest user message has no text.');
      checkText(kept);
    }
    const isHistory = index < lastReply && index < newest;
    run.messages.push({
      id,
      text: kept,
      attached,
      skipped,
      isHistory,
      isLast: index === all.length - 1,
    });
  }
  if (JSON.stringify(run, (key, value: unknown) => (key === 'attached' ? 0 : value)).length <= MIB)
    return run;
  throw new HttpProblem(413, 'body_too_large', "The run's ids and new texts are over 1 MiB.");
}

export function readResume({ resume }: Run): Resume | undefined {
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

export function invalid(detail: string): HttpProblem {
  return new HttpProblem(400, 'invalid_request', detail);
}
