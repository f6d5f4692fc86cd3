import type { Part } from '@google/genai';
import { SUMMARY_INSTRUCTION } from '../../shared/agent/model/write-summary.js';
import type { GeminiBody } from '../../shared/testing/check-request.js';
import { pick } from '../../shared/values/pick.js';
import { answerAside } from './answer-aside.js';
import { askFor, describeAbilities, describeEvent, phraseOutcome } from './describe.js';
import { findGoal } from './find-goal.js';
import { makeSloppy } from './make-sloppy.js';
import { planStep } from './plan-step.js';
import { readEvent } from './read-event.js';
import type { Call, Step } from './call.js';
import { listCalls, readHistory, type History, type Values } from './read-history.js';
import { FIND, readTools, WITHDRAW, type Tool } from './read-tools.js';
import { repeatsDecline } from './repeats.js';
import type { Sentences } from './sentences.js';
import { planTakeBack, readTakenBack } from './take-back.js';
import { humanize, takeFirstSentence } from './words.js';
import { writeExtract } from './write-extract.js';

/** The second call of a tool in one turn follows its prerequisite; a third would be a loop. */
const callsPerTool = 2;
const asksForMore = /^\W*([a-z]+ ){0,3}(more|next page|más)( [a-z]+)?\W*$/i;

export function chooseReply(body: GeminiBody): Part[] {
  if (body.systemInstruction?.parts?.[0]?.text === SUMMARY_INSTRUCTION)
    return [{ text: writeExtract(body.contents[0]?.parts?.[0]?.text ?? '') }];
  const mayCall = body.toolConfig?.functionCallingConfig?.mode !== 'NONE';
  const history = readHistory(body.contents);
  const { sentences } = history;
  const event = readEvent(body.contents.at(-1));
  if (event && !mayCall) return [{ text: describeEvent(event, sentences) }];

  const tools = readTools(body);
  const aside = mayCall && answerAside(tools, history);
  if (aside) return aside;
  if (mayCall && mustSearch(body, tools, history))
    return [{ functionCall: { name: FIND, args: { query: history.turns.at(-1)?.text } } }];
  const step = chooseStep(tools, history);
  if ('text' in step) return [step];

  const calls = history.turns.at(-1)?.calls ?? [];
  const isLooping = calls.filter(({ name }) => name === step.name).length >= callsPerTool;
  if (isLooping || !mayCall) {
    const latest = calls.at(-1);
    return [{ text: latest ? phraseOutcome(latest, sentences) : sentences.mayNotCall }];
  }
  // Only a tool repairs its arguments, and the agent answers this call itself.
  if (step.name === WITHDRAW) return [{ functionCall: step }];
  const args = makeSloppy(step.args, listCalls(history.turns).length);
  return [{ functionCall: { name: step.name, args: nestBody(args, step.name, tools) } }];
}

function mustSearch(body: GeminiBody, tools: Tool[], history: History): boolean {
  const { turns } = history;
  const declared = body.tools?.flatMap((tool) => tool.functionDeclarations ?? []) ?? [];
  const turn = turns.at(-1);
  if (!declared.some(({ name }) => name === FIND) || !turn) return false;
  if (turn.hasSearched || turn.calls.length > 0) return false;
  return (findGoal(tools, history)?.start ?? Infinity) >= turns.length - 1;
}

function nestBody(args: Values, name: string, tools: Tool[]): Values {
  const { parameters = [] } = tools.find((tool) => tool.name === name) ?? {};
  const fields = parameters.filter((each) => each.isInBody).map((each) => each.name);
  if (fields.length === 0) return args;
  const outer = Object.keys(args).filter((key) => !fields.includes(key));
  return { ...pick(args, outer), body: pick(args, fields) };
}

function chooseStep(tools: Tool[], history: History): Step {
  const { sentences } = history;
  const { text = '', calls = [] } = history.turns.at(-1) ?? {};
  const latest = calls.at(-1);
  const takenBack = readTakenBack(text, tools);
  if (takenBack) return planTakeBack(takenBack, history);
  const nextPage = asksForMore.test(text) && planNextPage(tools, history);
  if (nextPage) return latest ? { text: phraseOutcome(latest, sentences) } : nextPage;

  const goal = findGoal(tools, history);
  if (!goal)
    return {
      text: latest ? phraseOutcome(latest, sentences) : describeAbilities(tools, history),
    };
  const plan = { goal, history, waiting: [] };
  if (latest?.outcome.status === 'Error') {
    const { code, message } = latest.outcome.error;
    const named = /Call (\S+) first/.exec(message)?.[1];
    const prerequisite = tools.find(({ name }) => name === named);
    if (code === 'prerequisite_missing' && prerequisite) return planStep(prerequisite, plan);
    return { text: askAgain(latest, tools, sentences) ?? phraseOutcome(latest, sentences) };
  }
  const isOpen = latest?.outcome.status === 'Unknown' || latest?.outcome.status === 'Pending';
  const isOver = latest?.name === goal.tool.name || isOpen;
  if (latest && isOver) return { text: phraseOutcome(latest, sentences) };
  const step = planStep(goal.tool, plan);
  return 'name' in step && repeatsDecline(goal, history) ? { text: sentences.whatToChange } : step;
}

/** Repeats the previous call, handing each `nextX` of its result to the parameter `x`. */
function planNextPage(tools: Tool[], { turns, sentences }: History): Step | undefined {
  for (const { name, args, outcome } of listCalls(turns.slice(0, -1)).reverse()) {
    const result = Object(outcome.status === 'Success' && outcome.result) as Values;
    if (!('items' in result)) continue;
    const parameters = tools.find((tool) => tool.name === name)?.parameters ?? [];
    for (const [field, value] of Object.entries(result)) {
      const cursor = parameters.find((each) => humanize(field) === `next ${humanize(each.name)}`);
      if (cursor && value) return { name, args: { ...args, [cursor.name]: value } };
    }
    return { text: sentences.noMore };
  }
  return undefined;
}

function askAgain(
  { name, outcome }: Call,
  tools: Tool[],
  sentences: Sentences,
): string | undefined {
  const [issue] = outcome.status === 'Error' ? (outcome.error.issues ?? []) : [];
  const parameter = tools
    .find((tool) => tool.name === name)
    ?.parameters.find((each) => each.name === issue?.path.split('.')[0]);
  if (!issue || !parameter) return undefined;
  const cause = sentences.cause('invalid_arguments', takeFirstSentence(issue.message));
  return `${cause} ${askFor(parameter, sentences)}`;
}
