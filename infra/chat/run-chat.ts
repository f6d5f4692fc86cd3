import type { AgentConnection, Session, Turn } from './agent-connection.js';
import { formatTurn } from './format-turn.js';
import type { Terminal } from './terminal.js';

/** Chats until input ends. A failed turn ends a piped chat, whose later lines depend on it. */
export async function runChat(
  agent: AgentConnection,
  terminal: Terminal,
  sessionId?: string,
): Promise<void> {
  const session = await agent.openSession(sessionId);
  terminal.print(`Session ${session.id}${session.model ? `, answered by ${session.model}` : ''}`);
  let pending = session.confirmation;
  if (pending) terminal.print(formatTurn({ reply: pending.summary }));

  for (;;) {
    if (pending && !terminal.isInteractive) terminal.print('Approve? [y/N]');
    const line = await terminal.ask(pending ? 'Approve? [y/N] ' : 'you> ');
    if (line === undefined) return;
    if (line === '' && !pending) continue;
    try {
      const turn = await takeTurn(session, line, pending);
      pending = turn.confirmation;
      terminal.print(formatTurn(turn));
    } catch (error) {
      if (!terminal.isInteractive) throw error;
      terminal.print((error as Error).message);
    }
  }
}

function takeTurn(session: Session, line: string, pending: Turn['confirmation']): Promise<Turn> {
  if (pending && /^y(es)?$/i.test(line)) return session.confirm(pending.id, true);
  if (pending && /^(no?)?$/i.test(line)) return session.confirm(pending.id, false);
  // The agent takes a new message as declining what was pending.
  return session.send(line);
}
