import { AgentError, createClient } from '../../../shared/client/index.js';
import { createCluster } from './cluster.js';
import { listPartlyDone, readNewSession, readSentNote } from './insides.js';
import { respond } from './respond.js';
import { InjectedError, type World } from './world.js';

const AGENT_URL = 'http://127.0.0.1:1';

/** For a `catch`: the agent may refuse anything, but the simulation's own errors must show. */
export function ignoreRefusal(error: unknown) {
  if (!(error instanceof AgentError)) throw error;
}

/** Carries the real client's requests to the instances, and records what they answer. */
export function createNetwork(world: World, app) {
  const { clock, random, record } = world;
  const nonces = new Map<string, string>();

  const cluster = createCluster(world, app, (writes, leftAt) => {
    for (const write of writes.filter(readNewSession)) nonces.set(write.id, readNewSession(write));
    for (const key of listPartlyDone(writes)) record.actionOf(key).partlyDoneAt.push(clock.now);
    // No engine can respond and note that it has in one move. So the note counts, if a caller waited.
    const id = readSentNote(writes);
    const chat = id && record.chatOf(writes[0].data.sessionId);
    if (chat?.requests.some(({ endedAt }) => endedAt >= leftAt)) {
      record.noteSent(chat, { confirmation: { id, sentAt: leftAt } });
    }
  });

  function noteAnswer({ status, text, streamed }, chat, request) {
    const body = JSON.parse((streamed ? /data: (.*)\n\n$/.exec(text)?.[1] : text) || '{}');
    request.hasTurn = 'reply' in body;
    if (chat) record.noteSent(chat, body);
    const said = request.hasTurn ? describeMessage(body.reply, body.receipts) : (body.code ?? '');
    return `${body.status ?? status} ${said}`;
  }

  async function send(caller: string, chat, url: string, { method, headers, body }) {
    if (world.strikes('request lost', caller)) {
      await world.pause(1, 3000);
      throw new InjectedError('a request was lost');
    }
    // It arrives at once: the time that a request spends on its way is hidden from any server.
    const request = { arrivedAt: clock.now, endedAt: Infinity };
    if (method === 'POST') chat?.requests.push(request);
    const instance = cluster.pickInstance();
    const path = url.slice(AGENT_URL.length);
    const incoming = { method, url: path, headers: Object.fromEntries(headers) };

    const written = await new Promise((resolve, reject) => {
      function end() {
        instance.onCrash.delete(breakConnection);
        request.endedAt = Math.min(request.endedAt, clock.now);
      }
      function breakConnection() {
        end();
        response.destroyed = true;
        reject(new InjectedError('the connection broke'));
      }
      const response = createResponse((written) => {
        if (response.destroyed) return;
        end();
        world.note(instance.name, `answers ${caller}: ${noteAnswer(written, chat, request)}`);
        resolve(written);
      });
      instance.onCrash.add(breakConnection);
      if (chat && method === 'POST' && world.strikes('caller leaves', caller)) {
        void world.pause(1, 600).then(breakConnection);
      }
      const handler = world.seam('handler', instance.agent.handler);
      void handler(
        { ...incoming, readableEnded: true, rawBody: Buffer.from(body ?? '') },
        response,
      );
    });
    await world.pause(1, 60);
    if (world.strikes('answer lost', caller)) throw new InjectedError('an answer was lost');
    return respond(written.text, written);
  }

  return {
    ...cluster,
    nonceOf: (sessionId: string) => nonces.get(sessionId),
    /** Users have the role of staff too, and so could try to approve their own requests. */
    connect: (userId: string, chat?) =>
      createClient({
        url: AGENT_URL,
        userId,
        roles: ['staff'],
        retries: random.pick([0, 3, 3]),
        fetch: (url, init) => send(chat?.name ?? userId, chat, url, init),
      }),
  };
}

export function describeMessage(text: string, receipts) {
  const listed = receipts.map(({ id, status, text }) => `(${id} ${status}: ${text})`);
  return [JSON.stringify(text), ...listed].join(' ');
}

/** As much of a `ServerResponse` as the agent uses. */
function createResponse(onEnd) {
  let headers = {};
  let text = '';
  return {
    statusCode: 200,
    headersSent: false,
    destroyed: false,
    writeHead(status, given = {}) {
      headers = given;
      return Object.assign(this, { statusCode: status, headersSent: true });
    },
    write: (chunk) => (text += chunk),
    end(last = '') {
      onEnd({ status: this.statusCode, headers, text: text + last, streamed: text !== '' });
    },
  };
}
