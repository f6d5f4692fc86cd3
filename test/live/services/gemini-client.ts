import { setTimeout as sleep } from 'node:timers/promises';
import { vi } from 'vitest';
import { backendAuth, defineAgent } from '../../../shared/agent/index.js';
import { classifyFault, describeCause } from '../../../shared/agent/model/classify-fault.js';
import { declareTool } from '../../../shared/agent/model/declaration/declare-tool.js';
import { createGemini } from '../../../shared/agent/model/gemini.js';
import { readAnswer } from '../../../shared/agent/model/read-answer.js';
import { probeGemini } from '../../../shared/agent/routes/probe-services.js';
import { createClient } from '../../../shared/client/create-client.js';
import { lightFetch } from '../../../shared/http/light-fetch.js';
import { HttpProblem } from '../../../shared/http/problem.js';
import { createEmbeddedStore } from '../../../shared/store/embedded/embedded-store.js';
import { serveLoopback } from '../service.js';

const MOST_ATTEMPTS = 4;
const TIMEOUT_MS = 90_000;
const NO_CARDS = {
  hideInText: (text) => text,
  hideSoFar: (text) => text,
  hideInData: (data) => data,
};

/** The product never forces a call, so this adds the API's option for it to a user's message. */
function forceCall(url, init) {
  const body = JSON.parse(init.body);
  if (body.contents.length === 1) body.toolConfig = { functionCallingConfig: { mode: 'ANY' } };
  return lightFetch(url, { ...init, body: JSON.stringify(body) });
}

export const FORCED = { gemini: { httpOptions: { fetch: forceCall } } };

export async function openGemini({ signal, defer }) {
  const inTime = () => AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)]);

  /** A quota or an outage says nothing of an assumption, so it is waited out. */
  async function persist(request) {
    for (let attempt = 1; ; attempt++) {
      try {
        return await request();
      } catch (error) {
        // The deploy's probe throws a lasting fault as a problem, and gives any other as the cause.
        if (error instanceof HttpProblem) throw error;
        const { remedy, waitMs } = classifyFault(error.cause?.status ? error.cause : error, '');
        if ((remedy !== 'retry' && remedy !== 'wait') || attempt === MOST_ATTEMPTS) throw error;
        await sleep(waitMs + 2000 * attempt, undefined, { signal });
      }
    }
  }

  /** One request, read as the agent reads it. `options` are the agent's. */
  function ask(contents, { tools = [], textOnly = false, stream = false, model, ...options } = {}) {
    const declarations = tools.map(({ manifest }) => declareTool(manifest));
    const prompt = { systemInstruction: 'Answer briefly.', declarations, contents, textOnly };
    return persist(async () => {
      const heard = { pieces: [] };
      const listener = {
        onChunk() {},
        onText: (text) => heard.pieces.push(text),
        onUsage: (usage) => (heard.usage = usage),
      };
      const chunks = createGemini(options).generate(prompt, { model, stream, signal: inTime() });
      return { ...(await readAnswer(chunks, prompt, listener, NO_CARDS)), ...heard };
    });
  }

  await persist(() => probeGemini(createGemini({}), inTime()));
  return {
    ask,
    /** What the agent makes of the refusal of a request. */
    askForFault: (contents, options?) =>
      ask(contents, options).then(
        () => ({ code: 'none: it was answered' }),
        (error) => {
          const { problem, remedy } = classifyFault(error, '');
          return { code: problem.code, remedy, said: describeCause(error, []).reason };
        },
      ),
    /** A turn of a whole agent, whose first model step is a call. */
    async takeTurn(text, tools) {
      const store = createEmbeddedStore(':memory:');
      const { handler } = defineAgent({ tools, store, authenticate: backendAuth(), ...FORCED });
      const url = await serveLoopback(handler, defer);
      const session = await createClient({ url, userId: 'demo' }).createSession();
      const agentLog = vi.spyOn(console, 'log').mockImplementation(() => {});
      return session.send(text, { signal }).finally(() => agentLog.mockRestore());
    },
  };
}
