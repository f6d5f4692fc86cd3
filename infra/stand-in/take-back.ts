import type { Step } from './call.js';
import { phraseOutcome } from './describe.js';
import { findUnanswered, listCalls, type History, type OpenRequest } from './read-history.js';
import { WITHDRAW, type Tool } from './read-tools.js';
import { findKeywords, splitMessages } from './words.js';

const bare = /^\W*(cancel( it| that)?|stop|never ?mind|forget it|cancelar?|olv[ií]dalo)\W*$/i;
const named =
  /(?<!n['’]t |not |no )\b(cancel|forget|withdraw|cancelar?|olvida) (?:about )?(?:that|this|the|my|ese|esa|el|la|mi) ([^.,;!?]+)/i;

/** The nouns by which a message says what it takes back: none for "never mind". Nothing, if it takes nothing back. */
export function readTakenBack(text: string, tools: Tool[]): string[] | undefined {
  // Of messages that were queued together, the last one decides.
  const last = splitMessages(text).at(-1) ?? '';
  if (bare.test(last)) return [];
  const [, verb = '', rest = ''] = named.exec(last) ?? [];
  const known = ['request', ...tools.flatMap(({ name }) => findKeywords(name))];
  const nouns = findKeywords(rest).filter((word) => known.includes(word));
  // "Cancel my order" is for a tool that cancels orders.
  const hasOwnTool = tools.some(({ name, description }) =>
    hasAll(`${name} ${description}`, [...findKeywords(verb), ...nouns]),
  );
  return nouns.length > 0 && !hasOwnTool ? nouns : undefined;
}

/** Withdraws the newest open request that the nouns fit, or drops what was being asked about. */
export function planTakeBack(nouns: string[], history: History): Step {
  const { turns, open, sentences } = history;
  const latest = turns.at(-1)?.calls.at(-1);
  if (latest) {
    const isDone = latest.outcome.status === 'Success';
    return { text: isDone ? sentences.withdrawn : phraseOutcome(latest, sentences) };
  }
  const unanswered = findUnanswered(history);
  if (unanswered && hasAll(`request ${unanswered.name}`, nouns)) return drop(history);

  const isBare = nouns.length === 0;
  const followsPending = turns.at(-2)?.calls.at(-1)?.outcome.status === 'Pending';
  const request = open.findLast((one) => hasAll(describeRequest(one, history), nouns));
  if (request && (!isBare || followsPending)) return { name: WITHDRAW, args: { id: request.id } };
  if (!isBare) return { text: sentences.nothingOpen };
  const { text = '', prompt = '' } = turns.at(-1) ?? {};
  const wasAsking =
    prompt.includes('?') || prompt === sentences.whatToChange || splitMessages(text).length > 1;
  if (wasAsking) return drop(history);
  return { text: describeOpen(history) ?? sentences.nothingOpen };
}

/** Gives up what was being asked about, which withdraws nothing. */
export function drop(history: History): { text: string } {
  return { text: [history.sentences.dropped, describeOpen(history)].filter(Boolean).join(' ') };
}

function describeOpen({ open, sentences }: History): string | undefined {
  const newest = open.at(-1);
  return newest && sentences.stillOpen(newest.tool);
}

/** With what the model was told of it, since a bank's challenge is a link too. */
function describeRequest({ id, tool }: OpenRequest, { turns }: History): string {
  const told = listCalls(turns)
    .map(({ outcome }) => outcome.instructions?.join(' '))
    .find((text) => text?.includes(`"${id}"`));
  return `request ${tool} ${told ?? ''}`;
}

function hasAll(text: string, keywords: string[]): boolean {
  return keywords.every((word) => findKeywords(text).includes(word));
}
