import type { Step } from './call.js';
import { collectValues } from './collect-values.js';
import { askFor, phraseOutcome, isQuestionAbout } from './describe.js';
import { UNSURE } from './doubt-amount.js';
import type { Goal } from './find-goal.js';
import { findKey, listRecords } from './find-key.js';
import { isFinished, listCalls, type History, type Values } from './read-history.js';
import type { Parameter, Tool } from './read-tools.js';
import { findKeywords } from './words.js';

interface Plan {
  goal: Goal;
  history: History;
  /** The tools that are waiting for this one, which stops a cycle. */
  waiting: Tool[];
}

/** The next call on the way to running `tool`, or the question that stands in its way. */
export function planStep(tool: Tool, plan: Plan): Step {
  const { goal, history } = plan;
  const { sentences } = history;
  const deeper = { ...plan, waiting: [...plan.waiting, tool] };
  const isFree = (other: Tool): boolean => !deeper.waiting.includes(other);
  const prerequisite = tool.prerequisites.find((other) => isFree(other) && isDue(other, plan));
  if (prerequisite) return planStep(prerequisite, deeper);

  const args = collectValues(tool, history, goal.start);
  const doubted = tool.parameters.find(({ name }) => args[name] === UNSURE);
  if (doubted) return { text: `${sentences.unsure} ${askFor(doubted, sentences)}` };
  const { text = '', calls = [] } = history.turns.at(-1) ?? {};
  for (const filter of tool.parameters.filter((each) => isNamedFilter(each, text))) {
    const { source } = filter;
    const isLookedUp = calls.some(({ name }) => name === source?.name);
    if (source && isFree(source) && !isLookedUp) return planStep(source, deeper);
    // The words that name the filter's record are not also a text to search for.
    for (const [name, value] of Object.entries(args)) {
      if (findKey(filter, String(value), history.turns)) delete args[name];
    }
  }
  for (const parameter of tool.parameters) {
    const value = args[parameter.name] ?? recallValue(parameter, args, plan);
    if (value !== undefined) args[parameter.name] = parameter.isList ? [value].flat() : value;
  }
  const isMissing = ({ name }: Parameter): boolean => !(name in args || name in history.known);
  const chosen = tool.alternatives.find((group) => !group.some(isMissing)) ?? tool.alternatives[0];
  for (const parameter of tool.alternatives.flat()) {
    if (!chosen?.includes(parameter)) delete args[parameter.name];
  }

  const needed = [...tool.parameters.filter((parameter) => parameter.isNeeded), ...(chosen ?? [])];
  const missing = needed.find(isMissing);
  if (!missing) return { name: tool.name, args };
  if (!missing.source || !isFree(missing.source)) return { text: askFor(missing, sentences) };

  const search = calls.findLast(({ name }) => name === missing.source?.name);
  if (!search) return planStep(missing.source, deeper);
  const question = search.outcome.status === 'Success' ? `\n${askFor(missing, sentences)}` : '';
  return { text: phraseOutcome(search, sentences) + question };
}

/** An optional key that the message speaks of, as "orders of the region North" does of `regionIdKey`. */
function isNamedFilter({ name, source, isNeeded }: Parameter, text: string): boolean {
  const words = findKeywords(text);
  return !!source && !isNeeded && findKeywords(name).every((word) => words.includes(word));
}

/** A success may be used up, so each goal gets its own, and another when its values change. */
function isDue(prerequisite: Tool, { goal, history }: Plan): boolean {
  const calls = listCalls(history.turns.slice(goal.start));
  const latest = calls.findLast(({ name }) => name === prerequisite.name);
  const given = collectValues(prerequisite, history, goal.start);
  return !latest || !isFinished(latest) || Object.keys(given).length > 0;
}

/** A key from an earlier result, a file, or a value of the same name on the page or in another call. */
function recallValue(parameter: Parameter, args: Values, plan: Plan): unknown {
  if (parameter.source) return recallKey(parameter, args, plan);
  if (parameter.isFile) return recallFiles(parameter, plan);
  if (!parameter.isNeeded || parameter.name in plan.history.known) return undefined;
  const onPage = readPage(parameter, plan.history);
  if (onPage !== undefined) return onPage;
  return listCalls(plan.history.turns).findLast(
    (call) => call.name !== plan.goal.tool.name && isFinished(call) && parameter.name in call.args,
  )?.args[parameter.name];
}

/** Of the files sent since the tool last ran: the newest, or all for a list. */
function recallFiles({ isList }: Parameter, { goal, history }: Plan): unknown {
  const { turns, earlierFiles } = history;
  const ran = turns.findLastIndex(({ calls }) =>
    calls.some((call) => call.name === goal.tool.name && isFinished(call)),
  );
  const sent = turns.slice(ran + 1).flatMap(({ files = [] }) => files);
  const labels = ran < 0 ? [...earlierFiles, ...sent] : sent;
  return isList && labels.length > 0 ? [...new Set(labels)] : labels.at(-1);
}

function readPage({ name }: Parameter, { page = 'null' }: History): unknown {
  try {
    return new Map(Object.entries(Object(JSON.parse(page)) as Values)).get(name) ?? undefined;
  } catch {
    // A user can type the page's heading.
    return undefined;
  }
}

function recallKey(parameter: Parameter, args: Values, { goal, history }: Plan): unknown {
  const { turns } = history;
  if (!parameter.isNeeded) {
    // An optional key is a filter, and is not guessed from part of a name that is searched for.
    const isAlone = Object.keys(args).length === 0;
    return isAlone ? findKey(parameter, turns.at(-1)?.text ?? '', turns) : undefined;
  }
  for (let index = turns.length - 1; index >= goal.start; index--) {
    const { text = '', prompt = '', calls = [] } = turns[index] ?? {};
    const search = calls.findLast(({ name }) => name === parameter.source?.name);
    const found = listRecords(parameter, search?.outcome);
    const key = found.length === 1 ? found[0]?.key : findKey(parameter, text, turns);
    if (key) return key;
    // A message that picked nothing was a new search, unless it answered a question.
    const isAnswer = goal.tool.parameters.some(
      (each) => !each.source && isQuestionAbout(prompt, each),
    );
    if (search ?? !isAnswer) break;
  }
  return undefined;
}
