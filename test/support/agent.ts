import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import * as z from 'zod';
import { backendAuth, defineAgent } from '../../shared/agent/index.js';
import { SUMMARY_INSTRUCTION } from '../../shared/agent/model/write-summary.js';
import { defineTool, success } from '../../shared/index.js';
import { createEmbeddedStore } from '../../shared/store/embedded/embedded-store.js';
import { startGeminiServer } from '../../shared/testing/gemini-server.js';

/** Serves a handler on loopback until the test ends. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

export const say = (text) => ({ parts: [{ text }] });
export const call = (name, args = {}) => ({ parts: [{ functionCall: { name, args } }] });
export const together = (...answers) => ({ parts: answers.flatMap(({ parts }) => parts) });

/** A Gemini that gives the scripted answers in order, then `otherwise`, and keeps each request. */
export async function startModel(script = [], { otherwise = say('OK.'), anySignature } = {}) {
  const requests = [];
  const server = await startGeminiServer(
    (request) => {
      requests.push(request);
      const answer = (isForSummary(request) ? undefined : script.shift()) ?? otherwise;
      return typeof answer === 'function' ? answer(request) : answer;
    },
    { anySignature },
  );
  onTestFinished(() => server.close());
  const last = () => requests.findLast((request) => !isForSummary(request)).body;
  return { url: server.url, requests, script, last };
}

export function connect(url, identity = { 'x-user-id': 'demo' }) {
  async function request(method, path, body?, headers = {}) {
    const response = await fetch(url + path, {
      method,
      headers: { ...identity, 'content-type': 'application/json', ...headers },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      body: isJson ? JSON.parse(text) : text,
    };
  }
  function session(id) {
    const path = `/sessions/${id}`;
    const post = (text, headers?) => request('POST', `${path}/messages`, { text }, headers);
    const answer = (confirmation, approve, headers?) =>
      request('POST', `${path}/confirmations/${confirmation.id}`, { approve }, headers);
    return {
      id,
      path,
      post,
      answer,
      send: async (text, headers?) => expectOk(await post(text, headers)),
      stream: async (text, headers?) =>
        readEvents(expectOk(await post(text, { accept: 'text/event-stream', ...headers }))),
      approve: async (turn) => expectOk(await answer(turn.confirmation, true)),
      read: async (query = '') => expectOk(await request('GET', path + query)),
    };
  }
  const open = async (key?) =>
    session(expectOk(await request('POST', '/sessions', { key })).sessionId);
  return { url, request, session, open };
}

export function readEvents(text) {
  return [...text.matchAll(/^data: (.*)$/gm)].map(([, data]) => JSON.parse(data));
}

function expectOk({ status, body }) {
  if (status >= 300) throw new Error(`${status}: ${JSON.stringify(body)}`);
  return body;
}

/** One agent instance. Give a second the first's `store` and `model` to have them share sessions. */
export async function startAgent({ script, model, store, tools = [], ...options } = {}) {
  model ??= await startModel(script);
  store ??= createEmbeddedStore(':memory:');
  const gemini = { apiKey: 'test', httpOptions: { baseUrl: model.url } };
  const authenticate = options.authenticate ?? backendAuth();
  const url = await serve(defineAgent({ tools, store, gemini, ...options, authenticate }).handler);
  return { ...connect(url), model, store, as: (user) => connect(url, { 'x-user-id': user }) };
}

/** A tool that keeps each run's arguments and context in `runs`. */
export function spyTool(name, { run = (args) => success(args), ...definition } = {}) {
  const runs = [];
  const tool = defineTool({
    name,
    description: `Does ${name}.`,
    parameters: z.object({ note: z.string().optional() }),
    ...definition,
    run(args, context) {
      runs.push({ args, context });
      return run(args, context);
    },
  });
  return { ...tool, runs };
}

export const envelopeIn = ({ response }) => response.output ?? response;

/** The function responses that a request to Gemini ends with, each holding its bare envelope. */
export function lastResponses(body) {
  return body.contents
    .at(-1)
    .parts.flatMap(({ functionResponse: given }) =>
      given ? { ...given, response: envelopeIn(given) } : [],
    );
}

export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

/** A new agent with one open session. */
export async function startSession(options) {
  const agent = await startAgent(options);
  return { agent, model: agent.model, session: await agent.open() };
}

/** How each of a turn's calls ended: its error's code, or else its status. */
export const outcomesOf = ({ calls }) =>
  calls.map(({ result }) => result.error?.code ?? result.status);

export const notesOf = (tool) => tool.runs.map(({ args }) => args.note);

export const isForSummary = ({ body }) =>
  body.systemInstruction?.parts[0].text === SUMMARY_INSTRUCTION;
