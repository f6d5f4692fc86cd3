import { NO_USAGE } from '../../shared/agent/conversation/usage.js';
import { AgentError, type Session, type Turn } from '../../shared/client/index.js';
import { awaitNews, connectStaff, findInboxItem } from '../../shared/testing/play-staff.js';
import { hasWords } from './patterns.js';
import type { StaffTurn } from './scenario.js';

/** Gives what the user was told as a turn, or else what was wanted and is not in the inbox. */
export async function playStaffTurn(
  url: string,
  session: Session,
  { user, roles, approve, refuse, say, note }: StaffTurn,
): Promise<Turn | { wanted: string }> {
  const staff = connectStaff(url, { userId: user, roles });
  const answer = approve ?? refuse;
  const text = typeof answer === 'string' ? answer : undefined;
  const kind = answer ? 'approval' : 'hand_over';
  const item = await findInboxItem(staff, session, kind, (summary) => hasWords(summary, text));
  const what = answer ? `an approval${text ? ` with "${text}"` : ''}` : 'a hand-over';
  if (!item) return { wanted: `${what} in the inbox of ${roles.join(', ')}` };

  const handle = staff.inboxItem(item.id);
  function act(): Promise<void> {
    if (say !== undefined) return handle.send(say);
    if (answer) return handle[approve ? 'approve' : 'refuse']({ note });
    return handle.close({ note });
  }
  try {
    const { messages, ...news } = await awaitNews(session, act);
    // The transcript, from which the news is read, does not say what it cost.
    return { ...news, usage: NO_USAGE };
  } catch (error) {
    if (!(error instanceof AgentError && error.code === 'own_request')) throw error;
    return { wanted: `${what} that ${user} did not ask for` };
  }
}
