import { replaceKnown } from '../../cards/replace-in-data.js';
import type { Tool } from '../../tool/definition/tool.js';
import type { ToolPlan, ToolRequest, ToolResponse } from '../../tool/protocol/protocol.js';
import type { SendScope, Silence } from '../../toolbox/send-call.js';
import { Toolbox } from '../../toolbox/toolbox.js';
import { Numbers } from '../storage/numbers.js';

/** Opens the sealed numbers of each request to a tool, and seals them again in its answer. */
export class UnsealingToolbox extends Toolbox {
  override plan(tool: Tool, request: ToolRequest, scope: SendScope): Promise<ToolPlan> {
    return exchange(request, (opened) => super.plan(tool, opened, scope));
  }

  override send(
    ...[tool, route, request, scope]: Parameters<Toolbox['send']>
  ): Promise<ToolResponse | Silence> {
    return exchange(request, (opened) => super.send(tool, route, opened, scope));
  }
}

async function exchange<Answer extends ToolPlan | ToolResponse | Silence>(
  request: ToolRequest,
  send: (opened: ToolRequest) => Promise<Answer>,
): Promise<Answer> {
  const numbers = new Numbers(request.context?.sessionId ?? '');
  const held = [...numbers.list(request)].filter((one): one is [string, string] => !!one[1]);
  if (held.length === 0) return send(request);

  const { args, context } = numbers.open(request);
  // So that the tool keeps them out of its log.
  const secrets = { ...context?.secrets, ...Object.fromEntries(held) };
  const answer = await send({ args, context: { ...context, secrets } });
  const byDigits = new Map(held.toReversed().map(([placeholder, digits]) => [digits, placeholder]));
  // `from` seeks the placeholder that the model passed, whatever repair has made of its number.
  const { guarded } = answer as ToolPlan;
  const passed = replaceKnown(guarded, byDigits, (_, digits) => byDigits.get(digits) ?? '');
  return numbers.sealAgain(
    guarded ? ({ ...(answer as object), guarded: passed } as Answer) : answer,
    byDigits.keys(),
  );
}
