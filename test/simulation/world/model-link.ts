import type { Instance } from './cluster.js';
import { respond } from './respond.js';
import { InjectedError } from './world.js';

const HANG_MS = 300_000;
const USAGE = { promptTokenCount: 10, candidatesTokenCount: 5 };

/** An instance's `fetch` to Gemini, with its delays and faults. */
export function linkModel(instance: Instance, model) {
  const { world, name } = instance;
  return async (url, { body, signal }) => {
    // Gemini's refusal of the key ends a dead instance's turn without retries.
    if (instance.crashed) return refuse(401, 'the instance has crashed');
    const request = JSON.parse(body);
    const refusal = model.read(request);
    if (refusal) return refuse(400, refusal);

    if (world.strikes('model hangs', name)) await world.clock.sleep(HANG_MS, signal);
    await world.pause(20, world.random.chance(0.05) ? 6000 : 400, signal);
    if (instance.crashed) return refuse(401, 'the instance has crashed');
    if (world.strikes('model fails', name)) return refuse(world.random.pick([429, 503]), 'busy');
    const candidate = world.strikes('model babbles', name)
      ? { finishReason: world.random.pick(['MALFORMED_FUNCTION_CALL', 'STOP', 'SAFETY']) }
      : { finishReason: 'STOP', content: { role: 'model', parts: model.answer(request) } };
    const json = JSON.stringify({ candidates: [candidate], usageMetadata: USAGE });
    const streamed = String(url).includes('alt=sse');
    return respond(streamed ? `data: ${json}\n\n` : json, { streamed });
  };
}

function refuse(code: number, reason: string) {
  const error = { code, message: `${InjectedError.mark} ${reason}` };
  return respond(JSON.stringify({ error }), { status: code });
}
