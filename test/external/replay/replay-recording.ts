import type { Message, Turn } from '../../../shared/api/agent-api.js';
import { createClient, type TurnOptions } from '../../../shared/client/index.js';
import { startAgent, startModel } from '../../support/agent.js';
import { findRaces } from './find-races.js';
import { Playback } from './playback.js';
import type { Recording } from './read-recordings.js';

const DEFAULT_STEP_LIMIT = 20;

export interface ReplayOptions {
  stream: boolean;
  /** Every write asks for an approval, and gets it. */
  confirmWrites: boolean;
}

export interface Faults {
  racingWrites: string[];
  lostText: string[];
  wrongCuts: string[];
  /** Calls that never ran, and runs that the model did not ask for. */
  wrongRuns: string[];
}

/** Holds a recorded conversation with the real agent, and gives what the agent got wrong. */
export async function replayRecording(
  { tools, exchanges }: Recording,
  { stream, confirmWrites }: ReplayOptions,
): Promise<Faults> {
  const playback = new Playback(tools);
  const model = await startModel([], { otherwise: (request) => playback.answer(request) });
  const { url } = await startAgent({ model, tools: playback.defineTools({ confirmWrites }) });
  const session = await createClient({ url, userId: 'demo', retries: 0 }).createSession();
  const turns: Turn[] = [];
  const lostText: string[] = [];
  const wrongCuts: string[] = [];

  async function takeTurn(take: (options: TurnOptions) => Promise<Turn>): Promise<Turn> {
    const saidBefore = playback.said.length;
    let streamed = '';
    const onEvent = (event) => void (streamed += event.type === 'text' ? event.text : '');
    const turn = await take(stream ? { onEvent } : {});
    const place = `turn ${turns.push(turn)}`;
    const said = [...playback.said.slice(saidBefore), turn.confirmation?.summary ?? ''];
    if (toWords(turn.reply) !== toWords(said.join(' ')))
      lostText.push(`${place}: the reply is not what was said`);
    if (stream && streamed !== turn.reply) lostText.push(`${place}: the stream is not the reply`);
    return turn;
  }

  for (const { user, steps } of exchanges) {
    playback.remaining = [...steps];
    let turn = await takeTurn((options) => session.send(user, options));
    while (turn.confirmation) {
      const { id } = turn.confirmation;
      turn = await takeTurn((options) => session.approve(id, options));
    }
    const left = playback.remaining.length;
    const cut = judgeCut(turn, steps.length - left, left);
    if (cut) wrongCuts.push(`turn ${turns.length}: ${cut}`);
  }

  const stored = (await readMessages(session)).filter(({ role }) => role === 'model');
  for (const [index, { reply, cutShort }] of turns.entries()) {
    if (stored[index]?.text !== reply)
      lostText.push(`turn ${index + 1}: the transcript is not the reply`);
    if (stored[index]?.cutShort !== cutShort)
      wrongCuts.push(`turn ${index + 1}: the transcript differs on cutShort`);
  }
  const calls = playback.steps.flat();
  // A write that needs no approval is not run behind one that has failed in its model step.
  const heldBack = playback.steps.flatMap((step) =>
    step.filter(
      ({ writes }, index) =>
        writes && !confirmWrites && step.slice(0, index).some((one) => one.writes && one.error),
    ),
  );
  const wrongRuns = [
    ...heldBack.filter(({ began }) => began).map(({ name }) => `${name} ran behind a failure`),
    ...calls
      .filter((one) => !one.began && !heldBack.includes(one))
      .map(({ name }) => `${name} never ran`),
    ...playback.strayRuns.map((run) => `${run} was not asked for`),
  ];
  return { racingWrites: findRaces(calls), lostText, wrongCuts, wrongRuns };
}

function judgeCut({ cutShort }: Turn, taken: number, left: number): string | undefined {
  if (left > 0 && !cutShort) return `cut in silence after ${taken} steps`;
  if (cutShort && taken < DEFAULT_STEP_LIMIT) return `cut short after only ${taken} steps`;
  return undefined;
}

async function readMessages(session, cursor?: string): Promise<Message[]> {
  const { messages, nextCursor } = await session.read({ cursor });
  return nextCursor ? [...(await readMessages(session, nextCursor)), ...messages] : messages;
}

/** The agent may trim a paragraph, and chooses what stands between two. */
function toWords(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}
