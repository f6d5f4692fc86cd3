import type { IncomingMessage, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { HttpProblem } from '../../../shared/http/problem.js';
import { proxyRequest } from '../server/proxy-request.js';
import type { LocalStore } from '../store/choose-store.js';
import type { FunctionLog } from './function-log.js';
import type { FunctionPool } from './function-pool.js';

const LAST_WORDS_MS = 1000;

/** Passes a request on to a function, under the path `rest`. */
export type Forward = (
  request: IncomingMessage,
  response: ServerResponse,
  name: string,
  rest: string,
) => Promise<void>;

export function createForward(pool: FunctionPool, store: LocalStore, log: FunctionLog): Forward {
  return async (request, response, name, rest) => {
    const since = new Date().toISOString();
    const { socket, ended } = await pool.connect(name);
    try {
      await proxyRequest(request, response, { name, socket, path: rest.replace(/^\/?/, '/') });
    } catch (error) {
      await Promise.race([ended, sleep(LAST_WORDS_MS)]);
      const crash = log.faults.findLast(
        (fault) => fault.isCrash && fault.functionName === name && fault.time >= since,
      );
      throw crash ? new HttpProblem(502, 'unavailable', `${name} crashed. ${crash.stack}`) : error;
    } finally {
      if (request.method !== 'GET') store.noteWrite();
    }
  };
}
