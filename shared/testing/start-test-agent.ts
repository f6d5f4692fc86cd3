import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Content, Part } from '@google/genai';
import type { Turn } from '../agent/api.js';
import type { Identity } from '../agent/auth/identity.js';
import { defineAgent, type Agent } from '../agent/define-agent.js';
import { createClient, type Session } from '../client/create-client.js';
import { startGeminiServer, type GeminiAnswer } from './gemini-server.js';
import { ensureTestStore } from './use-test-store.js';

type ScriptedCall = { call: string; args?: unknown };

/** What the model does next: says a text, makes a call, or makes several at once. */
export type ScriptedStep = string | ScriptedCall | ScriptedCall[];

export interface TestAgent {
  session: Session;
  /** Sends a message, to which the model answers with `script`, a step at a time. */
  send(text: string, script: ScriptedStep[]): Promise<Turn>;
  /** Answers the waiting confirmation. */
  approve(script: ScriptedStep[]): Promise<Turn>;
  decline(script: ScriptedStep[]): Promise<Turn>;
  /** The history that the model was sent, for each of its steps so far. */
  prompts: Content[][];
  close(): Promise<void>;
}

/**
 * Runs an agent and its tools in-process, on the test store, with the real Gemini client against a
 * scripted server that refuses what Gemini would. A turn throws unless it uses its script exactly.
 *
 * @example
 * const chat = await startTestAgent(agent);
 * const turn = await chat.send('Where is A-17?', [{ call: 'trackOrder', args: { orderId: 'A-17' } }, 'Here.']);
 */
export async function startTestAgent(
  agent: Agent,
  identity: Partial<Identity> = {},
): Promise<TestAgent> {
  const prompts: Content[][] = [];
  let steps: ScriptedStep[] = [];
  let ranOut = false;
  const model = await startGeminiServer(({ body }): GeminiAnswer => {
    prompts.push(body.contents);
    const step = steps.shift();
    ranOut ||= step === undefined;
    return { parts: toParts(step ?? 'The script has run out.') };
  });
  const { handler } = defineAgent({
    ...agent.options,
    store: ensureTestStore(),
    gemini: { enterprise: false, apiKey: 'scripted', httpOptions: { baseUrl: model.url } },
    authenticate: () => ({ userId: 'demo', trusted: true, ...identity }),
  });
  const server = createServer((request, response) => void handler(request, response)).listen(
    0,
    '127.0.0.1',
  );
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const session = await createClient({ url, retries: 0 }).createSession();

  async function play(script: ScriptedStep[], take: () => Promise<Turn>): Promise<Turn> {
    [steps, ranOut] = [[...script], false];
    const turn = await take();
    if (ranOut) throw new Error('The model was asked for more steps than the script has.');
    if (steps.length > 0)
      throw new Error(`The turn ended with ${JSON.stringify(steps)} left in the script.`);
    return turn;
  }

  async function findWaiting(): Promise<string> {
    const { confirmation } = await session.read();
    if (!confirmation) throw new Error('No confirmation is waiting.');
    return confirmation.id;
  }

  return {
    session,
    prompts,
    send: (text, script) => play(script, () => session.send(text)),
    approve: (script) => play(script, async () => session.approve(await findWaiting())),
    decline: (script) => play(script, async () => session.decline(await findWaiting())),
    async close() {
      server.close();
      server.closeAllConnections();
      await model.close();
    },
  };
}

function toParts(step: ScriptedStep): Part[] {
  if (typeof step === 'string') return [{ text: step }];
  return [step].flat().map(({ call: name, args = {} }) => ({
    functionCall: { name, args: args as Record<string, unknown> },
  }));
}
