import { startGeminiServer, type GeminiServer } from '../../shared/testing/gemini-server.js';
import { chooseReply } from './choose-reply.js';

/** Serves Gemini's protocol on loopback, answering by keyword matching. It is no language model. */
export function startStandIn(): Promise<GeminiServer> {
  return startGeminiServer(({ body }) => ({ parts: chooseReply(body) }));
}
