import type { TurnEvent, Usage } from '../../api/agent-api.js';
import type { Log } from '../../http/log.js';
import { inSpan } from '../../http/span.js';
import type { Trace } from '../../http/trace.js';
import { NO_USAGE } from '../conversation/usage.js';
import { classifyFault, describeCause, timedOut, type Fault } from './classify-fault.js';
import type { Gemini, Prompt } from './gemini.js';
import {
  readAnswer,
  type AnswerCards,
  type AnswerListener,
  type ModelAnswer,
} from './read-answer.js';
import { modelSpan, usageAttributes } from './spans.js';

export interface ModelListener {
  readonly streams: boolean;
  beginDraft(): void;
  preview(text: string): void;
  emit(event: TurnEvent): void;
}

export interface ModelLine {
  gemini: Gemini;
  listener: ModelListener;
  cards: AnswerCards;
  deadline: number;
  /** `signal` stops the turn, with its reason. */
  scope: { log: Log; trace: Trace; signal: AbortSignal };
}

export interface Attempt {
  outcome: ModelAnswer | Fault;
  usage: Usage;
  /** Whether the user has seen some of its text. */
  shown: boolean;
}

/** One request to Gemini, which is given up after `patienceMs` of silence. */
export function attemptAnswer(
  line: ModelLine,
  model: string,
  prompt: Prompt,
  patienceMs: number,
): Promise<Attempt> {
  const { gemini, listener, cards, deadline, scope } = line;
  return inSpan(scope.trace, modelSpan(model), async (span) => {
    const started = Date.now();
    const giveUp = new AbortController();
    const abort = (): void => giveUp.abort();
    let timer: NodeJS.Timeout | undefined;
    let outOfTime = false;
    function waitAnew(): void {
      const leftMs = deadline - Date.now();
      outOfTime = leftMs <= patienceMs;
      clearTimeout(timer);
      timer = setTimeout(abort, Math.min(patienceMs, leftMs));
    }

    const seen = { usage: NO_USAGE, shown: false };
    scope.signal.addEventListener('abort', abort);
    listener.beginDraft();
    waitAnew();
    try {
      const chunks = gemini.generate(prompt, {
        model,
        stream: listener.streams,
        signal: giveUp.signal,
      });
      const hearer: AnswerListener = {
        onChunk: waitAnew,
        onText(text) {
          seen.shown = listener.streams;
          listener.preview(text);
        },
        onUsage(usage) {
          seen.usage = usage;
          span.note(usageAttributes(usage));
          listener.emit({ type: 'step', usage, latencyMs: Date.now() - started });
        },
      };
      return { outcome: await readAnswer(chunks, prompt, hearer, cards), ...seen };
    } catch (error) {
      scope.signal.throwIfAborted();
      const gaveUp = giveUp.signal.aborted;
      if (gaveUp && outOfTime) {
        scope.log.error('No model answered', { code: 'time_limit' });
        return { outcome: { stopped: 'time_limit' }, ...seen };
      }
      if (gaveUp) gemini.noteSilence(model);
      const fault = gaveUp ? timedOut() : classifyFault(error, model);
      span.note({ 'error.type': fault.problem.code });
      scope.log.warn(fault.problem.message, {
        model,
        ...(gaveUp ? { patienceMs } : describeCause(error, gemini.keys)),
      });
      return { outcome: fault, ...seen };
    } finally {
      clearTimeout(timer);
      scope.signal.removeEventListener('abort', abort);
    }
  });
}
