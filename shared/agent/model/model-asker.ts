import { setTimeout as sleep } from 'node:timers/promises';
import type { Usage } from '../../api/agent-api.js';
import type { Exchange } from '../conversation/conversation.js';
import { addUsage, NO_USAGE } from '../conversation/usage.js';
import type { WindowMarks } from '../storage/documents.js';
import { attemptAnswer, type ModelLine } from './attempt-answer.js';
import { buildContents } from './build-contents.js';
import type { Fault } from './classify-fault.js';
import { findChanges, findMissing } from './context-note.js';
import { declareTool } from './declaration/declare-tool.js';
import type { Prompt } from './gemini.js';
import { ModelRota, type NextAttempt } from './model-rota.js';
import { moveWindow } from './move-window.js';
import type { ModelAnswer } from './read-answer.js';
import { listShown } from './show-files.js';
import {
  describeMoment,
  NEWS_NOTE,
  writeSystemPrompt,
  type Briefing,
  type SentBack,
} from './write-prompt.js';

const MOST_BAD_ANSWERS = 3;
// After one silence a request gets all the time that is left, since the answer may just be slow.
const FIRST_SHARE_OF_TURN = 0.25;

export interface ModelRequest {
  exchanges: Exchange[];
  window: WindowMarks;
  nextSequence: number;
  briefing: Briefing;
  describeEarlier: (window: WindowMarks) => string | undefined;
  readFile: (key: string) => Promise<string | undefined>;
  textOnly: boolean;
  /** No user has written. */
  isNews: boolean;
  /** An answer to this very question that the app did not let through. */
  sentBack?: SentBack;
}

/** An answer that is fit to store, or why there is none, with the window that it was asked with. */
export interface Asked {
  outcome: ModelAnswer | Fault;
  window: WindowMarks;
  /** Of every attempt. */
  usage: Usage;
}

/** Gets one answer from the model, over as many attempts as it takes. None but the last is kept. */
export class ModelAsker {
  readonly #line: ModelLine;
  #patienceMs: number;
  /** The one that answered last keeps the turn. */
  #model: string;

  constructor(line: ModelLine) {
    this.#line = line;
    this.#model = line.gemini.models[0] as string;
    this.#patienceMs = (line.deadline - Date.now()) * FIRST_SHARE_OF_TURN;
  }

  /**
   * When a second message in a row is refused, the cause may lie in the history, and would end the
   * session for good. The window leaves the history behind only if nothing else gets an answer.
   */
  async ask(question: ModelRequest): Promise<Asked> {
    const window = moveWindow(question.exchanges, question.window);
    let asked = await this.#askWithRetries(question, window, NO_USAGE);
    const [current, previous] = question.exchanges
      .filter(({ start }) => start >= window.start)
      .reverse();
    const failedBefore = previous?.stopped === 'blocked' || previous?.stopped === 'interrupted';
    if (!current || !failedBefore || !isRefusal(asked.outcome)) return asked;

    // A 400 can pass by itself.
    if ('problem' in asked.outcome)
      asked = await this.#askWithRetries(question, asked.window, asked.usage);
    if (!isRefusal(asked.outcome)) return asked;
    const alone = await this.#askWithRetries(
      question,
      { ...asked.window, start: current.start, forgottenBefore: current.start },
      asked.usage,
    );
    if (!('parts' in alone.outcome)) return { ...asked, usage: alone.usage };
    this.#line.scope.log.warn('Gemini refused the history, so the conversation goes on without it');
    return alone;
  }

  async #askWithRetries(question: ModelRequest, window: WindowMarks, usage: Usage): Promise<Asked> {
    const { gemini, deadline } = this.#line;
    const failed = { badAnswers: 0, printedCall: false };
    const rota = new ModelRota(gemini.models);
    const end = (outcome: ModelAnswer | Fault): Asked => ({ outcome, window, usage });
    for (;;) {
      if (Date.now() >= deadline) return end({ stopped: 'time_limit' });
      // One model refuses the signatures of another.
      const isFallbacks = this.#model !== gemini.model || undefined;
      if (window.isFallbacks !== isFallbacks)
        window = { ...window, isFallbacks, unsignedBefore: question.nextSequence };
      const prompt = await buildPrompt({ ...question, window }, failed.printedCall);
      if (prompt.contents.length === 0) return end({ stopped: 'interrupted' });
      const attempt = await attemptAnswer(this.#line, this.#model, prompt, this.#patienceMs);
      const { outcome, shown } = attempt;
      usage = addUsage(usage, attempt.usage);
      if ('parts' in outcome) return end(outcome);

      if ('stopped' in outcome) {
        const passing = outcome.stopped === 'no_answer' || outcome.stopped === 'cut_off';
        // A second answer would run on from half a sentence that the user has already seen.
        const canFollow = !shown || outcome.printedCall;
        if (!passing || !canFollow || ++failed.badAnswers >= MOST_BAD_ANSWERS) return end(outcome);
        failed.printedCall ||= outcome.printedCall === true;
        continue;
      }
      if (shown) return end({ stopped: 'cut_off' });
      const lighter = lighten(outcome, { ...question, window });
      if (lighter) window = lighter;
      else if (outcome.remedy === 'drop-message') return end({ stopped: 'blocked' });
      else if (!(await this.#goOn(rota.next(this.#model, outcome), outcome))) return end(outcome);
    }
  }

  /** Waits, if there is to be another attempt. */
  async #goOn(next: NextAttempt | undefined, { silent }: Fault): Promise<boolean> {
    const { deadline, scope } = this.#line;
    if (!next || Date.now() + next.delayMs >= deadline) return false;
    if (silent && next.model === this.#model) this.#patienceMs = Infinity;
    this.#model = next.model;
    await sleep(next.delayMs, undefined, { signal: scope.signal }).catch(() => {});
    scope.signal.throwIfAborted();
    return true;
  }
}

/** A window without what Gemini may have refused: its signatures, or a file that it cannot read. */
function lighten(
  fault: Fault,
  { exchanges, window, nextSequence }: ModelRequest,
): WindowMarks | undefined {
  if (fault.remedy === 'drop-signatures' && window.unsignedBefore < nextSequence)
    return { ...window, unsignedBefore: nextSequence };
  const hasFiles = isRefusal(fault) && listShown(exchanges, window).length > 0;
  return hasFiles ? { ...window, filesBefore: nextSequence } : undefined;
}

/** What is to be stored with the answer, if that is the first to the newest message. */
export function writeNote({
  exchanges,
  window,
  briefing,
  isNews,
}: ModelRequest): string[] | undefined {
  if (exchanges.at(-1)?.moves.length !== 0) return undefined;
  const seen = exchanges.filter(({ start }) => start >= window.start);
  const lines = [...findChanges(briefing.about, seen), ...(isNews ? [NEWS_NOTE] : [])];
  return lines.length > 0 ? lines : undefined;
}

async function buildPrompt(question: ModelRequest, printedCall: boolean): Promise<Prompt> {
  const { exchanges, window, briefing, textOnly, isNews, sentBack } = question;
  const moment = describeMoment({ atStepLimit: textOnly && !isNews, printedCall, sentBack });
  const seen = exchanges.filter(({ start }) => start >= window.start);
  const note = writeNote(question) ?? [
    ...findMissing(briefing.about, seen),
    ...(isNews ? [NEWS_NOTE] : []),
  ];
  const files = await Promise.all(
    listShown(exchanges, window).map(
      async (file) => [file, await question.readFile(file.key)] as const,
    ),
  );
  return {
    systemInstruction: writeSystemPrompt(briefing),
    declarations: [
      ...briefing.tools.map(({ manifest }) => declareTool(manifest)),
      ...briefing.ownTools,
    ],
    undeclared: briefing.allowed
      .filter((tool) => !briefing.tools.includes(tool))
      .map(({ manifest }) => manifest.name),
    contents: buildContents(exchanges, window, {
      added: [...note, ...moment],
      about: briefing.about,
      earlier: question.describeEarlier(window),
      files: new Map(files),
    }),
    textOnly,
  };
}

function isRefusal(outcome: ModelAnswer | Fault): boolean {
  if ('problem' in outcome) return outcome.problem.code === 'model_refused_request';
  return 'stopped' in outcome && outcome.stopped === 'blocked';
}
