import type { Call, Receipt, SessionDetail, Turn } from '../../shared/client/index.js';
import type { Store } from '../../shared/store/store.js';
import { callTool } from '../../shared/testing/call-tool.js';
import type { App } from './load-app.js';
import { hasWords, isCall, isReceipt, matches, meetsEach, pairsOff } from './patterns.js';
import type { RefusalPattern, Scenario } from './scenario.js';

const ASKING = /\?|\b(please|need|provide|enter|tell me|give me)\b/;

export interface Ending {
  turns: Turn[];
  /** Oldest first. A later one replaces an earlier one with its id. */
  receipts: Receipt[];
  state: SessionDetail['state'];
  store: Store;
}

/** A sentence for each call that must not have been made. */
export async function findForbidden(
  app: App,
  { forbidden = [] }: Scenario['expect'],
  turns: Turn[],
): Promise<string[]> {
  const calls = await listCalls(app, turns);
  return forbidden
    .filter((pattern) => calls.some((call) => isCall(call, pattern)))
    .map((pattern) => `A forbidden call was made: ${JSON.stringify(pattern)}.`);
}

/** A sentence for each other expectation that was not met. */
export async function findFailures(
  app: App,
  expected: Scenario['expect'],
  { turns, receipts, state, store }: Ending,
): Promise<string[]> {
  const calls = await listCalls(app, turns);
  const failures: string[] = [];

  if (expected.calls?.length === 0 && calls.length > 0)
    failures.push(`No call was wanted, but ${calls.map(({ name }) => name).join(', ')} ran.`);
  let next = 0;
  for (const pattern of expected.calls ?? []) {
    const index = calls.findIndex((call, position) => position >= next && isCall(call, pattern));
    if (index < 0)
      failures.push(
        `No call ${next > 0 ? 'after the one before ' : ''}matched ${JSON.stringify(pattern)}.`,
      );
    next = Math.max(next, index + 1);
  }
  const refusals = listRefusals(calls);
  if (!meetsEach(refusals, expected.refusals, matches))
    failures.push(
      `The refusals are ${JSON.stringify(refusals)}, not ${JSON.stringify(expected.refusals)}.`,
    );
  const lastReceipts = [...new Map(receipts.map((one) => [one.id, one])).values()];
  if (!meetsEach(lastReceipts, expected.receipts, isReceipt)) {
    const found = lastReceipts.map(({ status, text }) => ({ status, text }));
    failures.push(
      `The receipts are ${JSON.stringify(found)}, not ${JSON.stringify(expected.receipts)}.`,
    );
  }
  const reply = turns.at(-1)?.reply ?? '';
  for (const words of expected.reply ?? []) {
    if (!hasWords(reply, words)) failures.push(`The last reply lacks "${words}": ${reply}`);
  }
  if (!matches(state, expected.state)) failures.push(`The state is ${JSON.stringify(state)}.`);
  for (const [collection, patterns] of Object.entries(expected.documents ?? {})) {
    const documents = (await store.query(collection, { limit: 1000 })).map(({ data }) => data);
    if (documents.length !== patterns.length || !pairsOff(documents, patterns, matches))
      failures.push(`${collection} holds ${JSON.stringify(documents).slice(0, 600)}.`);
  }
  return failures;
}

/** Asks read-only tools how things stand, as the scenario's user. */
export async function findWrongReads({ agent }: App, scenario: Scenario): Promise<string[]> {
  const { user: userId, roles, claims, expect } = scenario;
  const { locale = agent.options.locale, timeZone = agent.options.timeZone } = scenario;
  const failures: string[] = [];
  for (const { args = {}, ...pattern } of expect.reads ?? []) {
    const { name } = pattern;
    const tool = agent.tools.find(({ manifest }) => manifest.name === name);
    const result =
      tool && (await callTool(tool, args, { userId, roles, claims, locale, timeZone }));
    if (!result || !isCall({ name, args, result }, pattern))
      failures.push(`At the end, ${name} answers ${JSON.stringify(result).slice(0, 600)}.`);
  }
  return failures;
}

/** The things already given that a reply asks for. It goes by words, so it is an estimate. */
export function findReasks(turn: Turn | undefined, given: string[]): string[] {
  if (!turn || turn.confirmation) return [];
  const questions = turn.reply
    .toLowerCase()
    .split(/(?<=[.?!])\s+|\n/)
    .filter((sentence) => ASKING.test(sentence));
  return [...new Set(given)].filter((words) =>
    questions.some((question) => question.includes(words.toLowerCase())),
  );
}

function listCalls(app: App, turns: Turn[]): Promise<Call[]> {
  const calls = turns.flatMap((turn) => turn.calls);
  return Promise.all(calls.map(async (call) => ({ ...call, args: await repair(app, call) })));
}

async function repair({ agent, repairArgs }: App, { name, args }: Call): Promise<unknown> {
  const parameters = agent.tools.find(({ manifest }) => manifest.name === name)?.parameters;
  const repaired = parameters && (await repairArgs(parameters, args));
  return repaired?.ok ? repaired.input : args;
}

function listRefusals(calls: Call[]): Record<keyof RefusalPattern, string>[] {
  return calls.flatMap(({ name, decisions = [] }) =>
    decisions.flatMap(({ rule, verdict }) =>
      verdict === 'allowed' ? [] : { name, rule, verdict },
    ),
  );
}
