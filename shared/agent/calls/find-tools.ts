import { failure, noData, success, type Outcome } from '../../result/envelope.js';
import type { Tool } from '../../tool/definition/tool.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import { shorten } from '../../values/json.js';
import { callsOf, FIND_TOOLS_NAME, type CallState } from '../conversation/conversation.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { recordResult } from './results.js';

// The agent's own tool, by which the model gets the tools of a toolset that is `onDemand`.

const MOST = { found: 8, declared: 32, descriptionLength: 120 };

export const FIND_TOOLS = {
  name: FIND_TOOLS_NAME,
  description:
    'Finds more tools, which you can then call. Try it before you say that something cannot be done.',
  parametersJsonSchema: {
    type: 'object',
    required: ['query'],
    properties: {
      query: {
        type: 'string',
        description:
          "A few English words for the action and its object, as an API would name them, such as 'cancel subscription'.",
      },
    },
  },
};

export function isOnDemand({ toolset }: Tool): boolean {
  return toolset?.onDemand === true;
}

export async function findTools(turn: OpenTurn, toolbox: Toolbox, call: CallState): Promise<void> {
  turn.feed.beginCall(call);
  let query = call.args;
  while (typeof query === 'object' && query !== null)
    query = 'query' in query ? query.query : Object.values(query)[0];
  recordResult(turn, call, { response: bareResponse(await search(turn, toolbox, query)) });
}

async function search(turn: OpenTurn, toolbox: Toolbox, query: unknown): Promise<Outcome> {
  if (typeof query !== 'string')
    return failure('invalid_arguments', '"query" must be a few words.');
  const { searchTools } = await import('../../toolbox/search-tools.js');
  const found = searchTools(toolbox.tools, query)
    .filter(({ name }) => turn.manifests.has(name))
    .slice(0, MOST.found);
  if (found.length === 0) return noData({ instructions: ['Try once more, with other words.'] });
  keepDeclared(
    turn,
    toolbox,
    found.map(({ name }) => name),
  );
  return success({
    tools: found.map(({ name, description }) => ({
      name,
      description: shorten(description, MOST.descriptionLength),
    })),
  });
}

/** Of the tools that the caller may use, those that the model is told of. What it has found comes last, in that order. */
export function listDeclared(turn: OpenTurn, toolbox: Toolbox, allowed: Tool[]): Tool[] {
  if (!allowed.some(isOnDemand)) return allowed;
  // It may call one that it has not found, and then needs its parameters to put a mistake right.
  const called = callsOf(turn.history.conversation.exchanges.at(-1)).map(({ name }) => name);
  keepDeclared(turn, toolbox, called.filter((name) => turn.manifests.has(name)).slice(-MOST.found));
  const found = (turn.writer.session.foundTools ?? []).flatMap((name) =>
    allowed.filter((tool) => tool.manifest.name === name && isOnDemand(tool)),
  );
  return [...allowed.filter((tool) => !isOnDemand(tool)), ...found];
}

/** A full list loses its older half at once, since each change of it spoils Gemini's cache. */
function keepDeclared({ writer }: OpenTurn, toolbox: Toolbox, names: string[]): void {
  const { foundTools: kept = [] } = writer.session;
  const withEarlier = names.flatMap((name) => [
    ...(toolbox.find(name)?.manifest.after ?? []),
    name,
  ]);
  const wanted = [...new Set(withEarlier)].filter((name) => toolbox.find(name)?.toolset?.onDemand);
  const all = [...new Set([...kept, ...wanted])];
  if (all.length === kept.length) return;
  const staying = all.length > MOST.declared ? kept.slice(-MOST.declared / 2) : kept;
  writer.update({ foundTools: [...new Set([...staying, ...wanted])].slice(-MOST.declared) });
}
