import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Content, Part } from '@google/genai';
import { defineAgent, type Agent } from '../agent/define-agent.js';
import { SUMMARY_INSTRUCTION } from '../agent/model/write-summary.js';
import type { Turn, Waiting } from '../api/agent-api.js';
import type { InboxItem } from '../api/staff-api.js';
import type { Identity } from '../auth/identity.js';
import { createClient, type Session } from '../client/create-client.js';
import type { InboxHandle, StaffClient } from '../client/staff-client.js';
import { startGeminiServer, type GeminiAnswer } from './gemini-server.js';
import {
  awaitNews,
  connectStaff,
  findInboxItem,
  readPlayedStaff,
  type News,
  type StaffMember,
} from './play-staff.js';
import { ensureTestStore } from './use-test-store.js';

const OPEN: Waiting['status'][] = ['pending', 'unknown'];

type ScriptedCall = { call: string; args?: unknown };

/** What the model does next: says a text, makes a call, or makes several at once. */
export type ScriptedStep = string | ScriptedCall | ScriptedCall[];

/** Each action is on the session's oldest item of its kind, and resolves once the user is told. */
export interface TestStaff extends Pick<StaffClient, 'listInbox' | 'listAudit'> {
  /** `script` is what the model says of the outcome. */
  approve(script: ScriptedStep[], options?: { note?: string }): Promise<News>;
  refuse(script: ScriptedStep[], options?: { note?: string }): Promise<News>;
  /** Says whether the effect of a stuck call took place. */
  resolve(script: ScriptedStep[], options: Parameters<InboxHandle['resolve']>[0]): Promise<News>;
  /** Writes to the user, during a hand-over. */
  send(text: string): Promise<News>;
  /** Ends a stuck call that has nothing in doubt. */
  closeStuck(script: ScriptedStep[], options?: { note?: string }): Promise<News>;
  /** Hands the conversation back. */
  close(options?: { note?: string }): Promise<News>;
}

export interface TestAgent {
  session: Session;
  /** Sends a message, to which the model answers with `script`, a step at a time. */
  send(
    text: string,
    script: ScriptedStep[],
    options?: { files?: Blob[]; page?: unknown },
  ): Promise<Turn>;
  /** Answers the waiting confirmation. */
  approve(script: ScriptedStep[]): Promise<Turn>;
  decline(script: ScriptedStep[]): Promise<Turn>;
  /** Runs `act`, such as a provider's payment, and resolves once an open call's news is told. */
  awaitOutcome(script: ScriptedStep[], act: () => unknown): Promise<News>;
  /** Takes back the first thing in `waiting` that is with staff, or else that is pending. */
  withdraw(): Promise<News>;
  /** A member of staff, by default the user `staff` with the role `staff`. */
  staff(member?: Partial<StaffMember>): TestStaff;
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
    if (JSON.stringify(body.systemInstruction ?? '').includes(SUMMARY_INSTRUCTION))
      return { parts: [{ text: 'A summary.' }] };
    prompts.push(body.contents);
    const step = steps.shift();
    ranOut ||= step === undefined;
    return { parts: toParts(step ?? 'The script has run out.') };
  });
  const { handler } = defineAgent({
    ...agent.options,
    store: ensureTestStore(),
    gemini: { enterprise: false, apiKey: 'scripted', httpOptions: { baseUrl: model.url } },
    authenticate: (request) =>
      readPlayedStaff(request) ?? { userId: 'demo', trusted: true, ...identity },
  });
  const server = createServer((request, response) => void handler(request, response)).listen(
    0,
    '127.0.0.1',
  );
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const session = await createClient({ url, retries: 0 }).createSession();

  async function play<Told>(script: ScriptedStep[], take: () => Promise<Told>): Promise<Told> {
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

  async function awaitOutcome(script: ScriptedStep[], act: () => unknown): Promise<News> {
    const { waiting } = await session.read();
    if (!waiting.some(({ status }) => OPEN.includes(status)))
      throw new Error('No call is pending or unknown.');
    return play(script, () => awaitNews(session, act, OPEN));
  }

  async function withdraw(): Promise<News> {
    const { waiting } = await session.read();
    const open =
      waiting.find(({ status }) => status === 'with_staff' || status === 'handed_over') ??
      waiting.find(({ status }) => status === 'pending');
    if (!open) throw new Error('Nothing is with staff or pending.');
    return play([], () => awaitNews(session, () => session.withdraw(open.id), [open.status]));
  }

  function staff(member: Partial<StaffMember> = {}): TestStaff {
    const client = connectStaff(url, member);
    async function act(
      kind: InboxItem['kind'],
      script: ScriptedStep[],
      work: (item: InboxHandle) => Promise<void>,
    ): Promise<News> {
      const item = await findInboxItem(client, session, kind);
      const what = { approval: 'approval', hand_over: 'hand-over', stuck: 'stuck call' }[kind];
      if (!item) throw new Error(`No ${what} is waiting for the roles of this member of staff.`);
      const statuses: Waiting['status'][] = kind === 'stuck' ? OPEN : ['with_staff'];
      return play(script, () =>
        awaitNews(session, () => work(client.inboxItem(item.id)), statuses),
      );
    }
    return {
      approve: (script, options) => act('approval', script, (item) => item.approve(options)),
      refuse: (script, options) => act('approval', script, (item) => item.refuse(options)),
      resolve: (script, options) => act('stuck', script, (item) => item.resolve(options)),
      closeStuck: (script, options) => act('stuck', script, (item) => item.close(options)),
      send: (text) => act('hand_over', [], (item) => item.send(text)),
      close: (options) => act('hand_over', [], (item) => item.close(options)),
      listInbox: (options) => client.listInbox(options),
      listAudit: (query) => client.listAudit(query),
    };
  }

  return {
    session,
    awaitOutcome,
    withdraw,
    staff,
    prompts,
    async send(text, script, { files: given = [], page } = {}) {
      const files: string[] = [];
      for (const file of given) files.push(await session.upload(file));
      return play(script, () => session.send(text, { files, page }));
    },
    approve: (script) => play(script, async () => session.approve(await findWaiting())),
    decline: (script) => play(script, async () => session.decline(await findWaiting())),
    async close() {
      // Its files are on disk.
      if (agent.options.files) await session.delete().catch(() => {});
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
