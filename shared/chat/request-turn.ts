import type { AgentError, ClientEvent, Session } from '../client/index.js';
import type { OwnTurn } from './chat-state.js';
import type { Emit } from './events.js';

/** Sends a turn, and keeps `turn` up to date as it streams. Gives the error, if it fails. */
export async function requestTurn(
  openSession: () => Promise<Session>,
  turn: OwnTurn,
  signal: AbortSignal,
  emit: Emit,
  onChange: () => void,
): Promise<AgentError | undefined> {
  const { key: id, answer, text = '', page } = turn;
  const verdict = answer?.approve ? 'approve' : 'decline';
  function onEvent(event: ClientEvent): void {
    turn.phase = event.type === 'retry' ? 'retrying' : 'running';
    if (event.type === 'retry') turn.preview = '';
    if (event.type === 'text') turn.preview += event.text;
    if (event.type === 'receipt') turn.receipts.push(event);
    if (event.type === 'confirmation') turn.summary = event.summary;
    onChange();
    emit('surehand-turn-event', event);
  }

  onChange();
  emit('surehand-turn-start', { id, kind: answer ? verdict : 'message' });
  try {
    const session = await openSession();
    const files: string[] = [];
    // The same file gets the same id, so a retry sends the same message.
    for (const file of turn.files ?? []) {
      turn.uploading = file.name;
      files.push('fileId' in file ? file.fileId : await session.upload(file, { signal }));
    }
    turn.uploading = undefined;
    const options = { idempotencyKey: id, onEvent, signal };
    turn.result = await (answer
      ? session[verdict](answer.confirmationId, options)
      : session.send(text, { ...options, page, ...(files.length > 0 && { files }) }));
  } catch (error) {
    turn.phase = 'failed';
    emit('surehand-turn-end', { id, error: error as Error });
    return error as AgentError;
  }
  turn.phase = 'done';
  onChange();
  emit('surehand-turn-end', { id, turn: turn.result });
  return undefined;
}
