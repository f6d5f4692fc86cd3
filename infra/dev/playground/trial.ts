import type { Part } from '@google/genai';
import { HttpProblem } from '../../../shared/http/problem.js';
import { startGeminiServer, type GeminiServer } from '../../../shared/testing/gemini-server.js';
import { specifier } from '../../build/bundle/bundle.js';
import type { FunctionPlan } from '../../build/plan-functions.js';
import { libraryFile } from '../../project/library.js';
import { AGENT, type Project } from '../../project/project.js';
import type { Forward } from '../processes/forward.js';
import type { FunctionPool } from '../processes/function-pool.js';
import type { Route } from '../server/stack-server.js';
import type { LiveBuild } from '../watch/live-build.js';

// The Tools page talks to a twin of the agent, whose model makes the call that each message spells
// out. The two share their store, so the call meets every rule, and is followed like any other.

/** No tool or webhook can have this name. */
const TRIAL = '_trial';

const CALL = /^(\S+) (\{.*\})\s*$/s;
/** The agent has put it in the place of a card or a long number, which may have had no quotes. */
const PLACEHOLDER = /(<[A-Z][A-Z_\d]*>)(?: \([^()"]*\))?/;
const TOKEN = new RegExp(`"(?:[^"\\\\]|\\\\.)*"|${PLACEHOLDER.source}`, 'g');

/** The twin is built when the page first asks for it. */
export function trialRoute(stack: {
  pool: FunctionPool;
  build: LiveBuild;
  forward: Forward;
  defer: (cleanup: () => unknown) => void;
}): Route {
  const { pool, build, forward, defer } = stack;
  let started: Promise<void> | undefined;
  async function start(): Promise<void> {
    const model = await startTrialModel();
    defer(() => model.close());
    build.add((agent, project) => planTrial(agent, project, model.url));
  }
  return {
    label: '',
    pattern: /^\/playground\/trial(\/.*)$/,
    async handle(request, response, [rest = '']) {
      // The page asks for these as it loads, which must not cost a build.
      const name = rest === '/features' ? AGENT : TRIAL;
      if (name === TRIAL) await (started ??= start());
      await pool.list();
      if (!build.functions.has(name)) throw new HttpProblem(409, 'no_build', build.error ?? '');
      await forward(request, response, name, rest);
    },
  };
}

function planTrial(
  agent: FunctionPlan,
  { agent: { file } }: Project,
  modelUrl: string,
): FunctionPlan {
  const entry = `import { defineTrial } from ${specifier(libraryFile('infra/dev/playground/define-trial'))};
    import agent from ${specifier(file)};
    export const handler = defineTrial(agent, ${JSON.stringify(modelUrl)});`;
  return { ...agent, name: TRIAL, entry };
}

function startTrialModel(): Promise<GeminiServer> {
  return startGeminiServer(({ body }) => ({ parts: [answer(body.contents.at(-1)?.parts ?? [])] }), {
    anySignature: true,
  });
}

function answer(parts: Part[]): Part {
  const [, name, json = ''] = parts.map(({ text = '' }) => CALL.exec(text)).find(Boolean) ?? [];
  if (!name) {
    const told = JSON.stringify(parts[0]?.functionResponse?.response ?? {}, null, 2);
    return { text: `A model would be told:\n\n${told.replace(/^/gm, '    ')}` };
  }
  const quoted = json.replace(TOKEN, (token) => (token.startsWith('"') ? token : `"${token}"`));
  const args = JSON.parse(quoted.replace(new RegExp(PLACEHOLDER, 'g'), '$1')) as Record<
    string,
    unknown
  >;
  // The session may go on with the real model.
  return { functionCall: { name, args }, thoughtSignature: 'skip_thought_signature_validator' };
}
