import { setTimeout as sleep } from 'node:timers/promises';
import { inSpan, type Span } from '../../http/span.js';
import { buildContents, splitExchanges } from '../model/build-contents.js';
import { classifyFault, type Fault } from '../model/classify-fault.js';
import { declareTool } from '../model/declare-tool.js';
import type { Prompt } from '../model/gemini.js';
import { moveWindow } from '../model/move-window.js';
import { hasCalls, readAnswer, type Answer } from '../model/read-answer.js';
import { addUsage } from '../model/usage.js';
import { writeSystemPrompt } from '../model/write-prompt.js';
import { modelSpan, usageAttributes } from '../spans.js';
import type { ActiveTurn } from './active-turn.js';
import { listEffects } from './make-call.js';

const MOST_ATTEMPTS = { badAnswer: 3, fault: 4 };
const FIRST_BACKOFF_MS = 250;
// A commit holds 10 MiB, which many steps of large lookups would pass.
const MOST_UNSAVED_CHARACTERS = 1_000_000;

/** An answer that is fit to store, or why there is none. Nothing that is retried is ever stored. */
export async function askModel(turn: ActiveTurn, note: string): Promise<Answer> {
  const { session } = turn.writer;
  turn.runtime.toolbox.refreshIfStale(turn.log);
  session.window = moveWindow(turn.entries, session.window);
  const written = turn.entries.filter((entry) => entry.sequence > turn.start);
  if (written.reduce((sum, entry) => sum + entry.size, 0) > MOST_UNSAVED_CHARACTERS) {
    await turn.writer.flush();
  }

  let outcome = await askWithRetries(turn, note);
  if (isRefusal(outcome)) outcome = (await askWithoutHistory(turn, note)) ?? outcome;
  if (!('problem' in outcome)) return outcome;
  // After a side effect the caller must hear what was done, and not only of the failure.
  if (listEffects(turn, turn.start).length > 0) return { stopped: 'model_unavailable' };
  throw outcome.problem;
}

async function askWithRetries(turn: ActiveTurn, note: string): Promise<Answer | Fault> {
  const failed = { badAnswer: 0, fault: 0 };
  for (;;) {
    if (Date.now() >= turn.deadline) return { stopped: 'time_limit' };
    const prompt = buildPrompt(turn, note);
    if (prompt.contents.length === 0) return { stopped: 'interrupted' };
    const { outcome, shown } = await inSpan(
      turn.trace,
      modelSpan(turn.runtime.gemini.model),
      (span) => attemptAnswer(turn, prompt, span),
    );
    if ('parts' in outcome) return outcome;

    if ('stopped' in outcome) {
      const passing = outcome.stopped === 'no_answer' || outcome.stopped === 'cut_off';
      // A second answer would run on from text that the user has already seen.
      if (!passing || shown || ++failed.badAnswer >= MOST_ATTEMPTS.badAnswer) return outcome;
    } else if (shown) {
      return { stopped: 'cut_off' };
    } else if (outcome.remedy === 'drop-message') {
      return { stopped: 'blocked' };
    } else if (!(await mend(turn, outcome, ++failed.fault))) {
      return outcome;
    }
  }
}

function isRefusal(outcome: Answer | Fault): boolean {
  if ('problem' in outcome) return outcome.problem.code === 'model_refused_request';
  return 'stopped' in outcome && outcome.stopped === 'blocked';
}

/**
 * When a second message in a row is refused, the cause may lie in the history, and would end the
 * session for good. The window leaves the history behind only if that gets an answer.
 */
async function askWithoutHistory(turn: ActiveTurn, note: string): Promise<Answer | undefined> {
  const { session } = turn.writer;
  const { window } = session;
  const [previous, current] = splitExchanges(turn.entries, window.start).slice(-2);
  const stopped = previous?.findLast((entry) => entry.kind === 'reply')?.stopped;
  if (!current?.[0] || (stopped !== 'blocked' && stopped !== 'interrupted')) return undefined;

  session.window = { ...window, start: current[0].sequence };
  const outcome = await askWithRetries(turn, note);
  if ('parts' in outcome) {
    turn.log.warn('Gemini refused the history, so the conversation goes on without it');
    return outcome;
  }
  session.window = window;
  return undefined;
}

function buildPrompt(turn: ActiveTurn, note: string): Prompt {
  const { options, limits } = turn.runtime;
  const manifests = turn.tools.map((tool) => tool.manifest);
  const steps = turn.entries.filter(
    (entry) => entry.kind === 'step' && entry.sequence > turn.start,
  );
  return {
    systemInstruction: writeSystemPrompt(options.instructions, manifests),
    declarations: manifests.map(declareTool),
    contents: buildContents(turn.entries, turn.writer.session.window, note),
    textOnly: steps.length >= limits.stepsPerTurn,
  };
}

async function attemptAnswer(
  turn: ActiveTurn,
  prompt: Prompt,
  span: Span,
): Promise<{ outcome: Answer | Fault; shown: boolean }> {
  const { gemini } = turn.runtime;
  const started = Date.now();
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), turn.deadline - started);
  const stream = turn.emit !== undefined;
  let shown = false;
  try {
    const answer = await readAnswer(gemini.generate(prompt, { stream, signal: deadline.signal }), {
      onText(text) {
        shown ||= stream && text.trim() !== '';
        turn.emit?.({ type: 'text', text });
      },
      onUsage(usage) {
        span.note(usageAttributes(usage));
        turn.usage = addUsage(turn.usage, usage);
        turn.emit?.({ type: 'step', usage, latencyMs: Date.now() - started });
      },
    });
    const disobeyed = prompt.textOnly && 'parts' in answer && hasCalls(answer.parts);
    return { outcome: disobeyed ? { stopped: 'no_answer' } : answer, shown };
  } catch (error) {
    if (deadline.signal.aborted) return { outcome: { stopped: 'time_limit' }, shown };
    const fault = classifyFault(error, gemini.model);
    span.note({ 'error.type': fault.problem.code });
    const { status, cause } = error as { status?: number; cause?: { code?: string } };
    turn.log.warn(fault.problem.message, { status, connection: cause?.code });
    return { outcome: fault, shown };
  } finally {
    clearTimeout(timer);
  }
}

/** Does what may make the next attempt succeed, and says whether there is to be one. */
async function mend(
  turn: ActiveTurn,
  { remedy, waitMs = 0 }: Fault,
  attempt: number,
): Promise<boolean> {
  const { session } = turn.writer;
  if (remedy === 'drop-signatures' && session.window.unsignedBefore < session.nextSequence) {
    session.window = { ...session.window, unsignedBefore: session.nextSequence };
    return true;
  }
  const delay = Math.max(waitMs, FIRST_BACKOFF_MS * 2 ** (attempt - 1) * (1 + Math.random() / 2));
  if (remedy !== 'retry' || attempt >= MOST_ATTEMPTS.fault || Date.now() + delay >= turn.deadline) {
    return false;
  }
  await sleep(delay);
  return true;
}
