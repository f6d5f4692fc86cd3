import type { ToolManifest } from '../../tool/protocol/manifest.js';
import { bareResponse } from '../../tool/protocol/protocol.js';
import { unavailable } from '../../toolbox/send-call.js';
import type { Toolbox } from '../../toolbox/toolbox.js';
import { isRecord } from '../../values/json.js';
import { pick } from '../../values/pick.js';
import type { Standing } from '../actions/action.js';
import type { CallState } from '../conversation/conversation.js';
import type { OpenTurn } from '../sessions/open-turn.js';
import { markCall } from './marks.js';
import { decidesAgain, prepareCall, requireTool, writeTurnRequest } from './prepare-call.js';
import { recordResult, type ResultFacts } from './results.js';
import { judgePlan, traceValues } from './rules.js';

/** Lookups are sent together, and recorded in the model's order. */
export async function readCalls(
  turn: OpenTurn,
  toolbox: Toolbox,
  calls: CallState[],
): Promise<void> {
  const answers = calls.map((call) => sendRead(turn, toolbox, call));
  for (const answer of answers) answer.catch(() => {});
  for (const answer of answers) {
    const { call, manifest, standing, facts } = await answer;
    if (decidesAgain(turn, standing.response)) return;
    const values = pick(standing.response.state, Object.keys(manifest.remember));
    recordResult(turn, call, standing, {
      ...facts,
      provenance: traceValues(turn, toolbox.tools, values),
    });
  }
}

/** One request, unless `from` must see the values as the tool has repaired them. */
async function sendRead(
  turn: OpenTurn,
  toolbox: Toolbox,
  call: CallState,
): Promise<{ call: CallState; manifest: ToolManifest; standing: Standing; facts: ResultFacts }> {
  const { writer, memory, feed, log, trace } = turn;
  feed.beginCall(call);
  const tool = requireTool(toolbox, turn, call.name);
  const { manifest } = tool;
  const { given, grounds, refusal } = prepareCall(turn, call, manifest);
  const request = writeTurnRequest(turn, call, manifest, given);
  const scope = { log, trace, signal: writer.signal };

  const own = refusal
    ? { objection: bareResponse(refusal) }
    : manifest.from
      ? await toolbox.plan(tool, request, scope)
      : {};
  const { objection, decisions, outdated } = await judgePlan(
    turn,
    { ...call, given },
    manifest,
    own,
  );
  const answer = objection
    ? { ...objection, outdated }
    : await toolbox.send(tool, 'run', request, scope);
  const response = typeof answer === 'string' ? unavailable(call.name) : answer;

  const input = response.repairedArgs ?? call.args;
  const isGround = memory.isPrerequisite(call.name) && isRecord(input);
  const marks = objection
    ? markCall(call, given, grounds, own)
    : isGround
      ? markCall(call, given, grounds, { input })
      : undefined;
  const standing: Standing = { response, notRun: objection && 'refused' };
  return {
    call,
    manifest,
    standing,
    facts: { given, marks, decisions, latencyMs: feed.measureCall(call) },
  };
}
