import { withFields } from '../../http/log.js';
import { mayCall } from '../../tool/manifest.js';
import type { Turn } from '../api.js';
import { hasCalls, visibleText } from '../model/read-answer.js';
import { NO_USAGE } from '../model/usage.js';
import { writeContextNote } from '../model/write-prompt.js';
import { readAskedFor } from '../sensitive/redact.js';
import type { Logged, ReplyEntry } from '../sessions/entry.js';
import { randomId } from '../sessions/ids.js';
import type { ActiveTurn, Requester, SessionHold } from './active-turn.js';
import { askModel } from './ask-model.js';
import type { WaitingCall } from './call-states.js';
import { collectTurn } from './collect-turn.js';
import { Memory } from './memory.js';
import { writeNotice, writePreface } from './notices.js';
import { settleStep } from './settle-step.js';

type Ending = Omit<ReplyEntry, 'kind' | 'usage'>;

interface RunOptions {
  /** A new turn's first entry. Without it, the session's unfinished turn is taken up. */
  opening?: Logged;
  /** Settle the turn's calls, but ask the model nothing. */
  closing?: boolean;
}

/** Claims the session, runs its open turn to the end, and commits. */
export async function runTurn(
  hold: SessionHold,
  requester: Requester,
  { opening, closing = false }: RunOptions,
): Promise<Turn> {
  const started = Date.now();
  const { runtime, writer } = hold;
  const { session, sessionId } = writer;
  const stored = opening?.sequence ?? session.nextSequence;
  // A claim that succeeds proves that the log has not grown, so the two can travel together.
  const history = runtime.entryLog.read(
    { id: sessionId, data: session },
    session.window.start,
    stored,
  );
  history.catch(() => {});
  runtime.gemini.warmUp();
  await writer.claim();

  let turn: ActiveTurn;
  try {
    const entries = [...(await history), ...(opening ? [opening] : [])];
    turn = activate(hold, requester, entries, opening ? 0 : stored);
    const ending = await loop(turn, closing);
    turn.entries.push(writer.append({ kind: 'reply', ...ending, usage: turn.usage }));
    if (ending.parts) session.askedFor = readAskedFor(ending.text);
    session.openTurn = null;
  } catch (error) {
    // The turn stays open: the same request takes it up, and any other closes it.
    await writer.release().catch(() => {});
    throw error;
  }
  await writer.release();

  const finished = collectTurn(turn.entries, turn.start);
  const { usage, stopped } = finished;
  turn.log.info('Turn finished', { latencyMs: Date.now() - started, usage, stopped });
  return finished;
}

/** What to do next is always read from the log, so any instance can go on from any point. */
async function loop(turn: ActiveTurn, closing: boolean): Promise<Ending> {
  const note = writeContextNote(turn.memory.recall(turn.tools.map((tool) => tool.manifest)));
  const preface = writePreface(turn);
  if (preface) turn.emit?.({ type: 'text', text: preface });
  for (;;) {
    const waiting = await settleStep(turn);
    if (waiting) return askPerson(turn, waiting, closing);
    const answer = closing ? { stopped: 'interrupted' as const } : await askModel(turn, note);
    if ('stopped' in answer)
      return { text: preface + writeNotice(turn, answer.stopped), ...answer };
    if (!hasCalls(answer.parts)) return { text: preface + visibleText(answer.parts), ...answer };
    turn.entries.push(turn.writer.append({ kind: 'step', parts: answer.parts }));
  }
}

function askPerson(
  { writer, runtime }: ActiveTurn,
  { step, index, summary }: WaitingCall,
  unsent: boolean,
): Ending {
  const confirmation = { id: randomId(), summary };
  const expiresAt = new Date(Date.now() + runtime.limits.confirmationSeconds * 1000);
  writer.session.confirmation = {
    ...confirmation,
    step,
    index,
    expiresAt,
    ...(unsent && { unsent }),
  };
  return { text: summary, confirmation };
}

function activate(
  hold: SessionHold,
  requester: Requester,
  entries: Logged[],
  resumedAt: number,
): ActiveTurn {
  const { runtime, writer } = hold;
  const tools = runtime.toolbox.snapshot();
  const start = writer.session.openTurn ?? 0;
  return {
    ...requester,
    log: withFields(requester.log, { session: writer.sessionId, turn: start }),
    ...hold,
    memory: new Memory(
      writer,
      tools.flatMap((tool) => tool.manifest.after),
    ),
    start,
    entries,
    resumedAt,
    tools: tools.filter((tool) => mayCall(tool.manifest, requester.identity.roles ?? [])),
    deadline: Date.now() + runtime.limits.secondsPerTurn * 1000,
    usage: NO_USAGE,
  };
}
