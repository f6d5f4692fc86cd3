import type * as z from 'zod';
import { failure } from '../../result/envelope.js';
import {
  createOperation,
  readBaseUrl,
  readToken,
  unreached,
  type Operation,
  type OperationDefinition,
} from '../operation.js';
import type { Api, Endpoint } from './endpoint.js';
import { sendRequest } from './send-request.js';
import { writeRequest, type HttpRequest } from './write-request.js';

const ANYWHERE = new URL('https://example.invalid');

/** For the code that `surehand import openapi` writes. It gives the function that declares each operation. */
export function defineApi(api: Api) {
  return <Parameters extends z.ZodObject, Result = unknown>(
    definition: Endpoint & OperationDefinition<Parameters, Result>,
  ): Operation<z.input<Parameters>, Result> => {
    const endpoint = { ...api, ...definition };
    const { name, url, description, parameters, readOnly = false, hidden = [] } = endpoint;
    return createOperation({
      description,
      parameters,
      readOnly,
      idempotent: endpoint.idempotencyKey !== undefined,
      hidden,
      check: (args) => void writeRequest(endpoint, args, { base: ANYWHERE }),
      async send(args, call) {
        let base: URL;
        let request: HttpRequest;
        try {
          base = readBaseUrl(name, url);
        } catch (error) {
          return unreached(name, error, call);
        }
        try {
          const token = readToken(name, call);
          request = writeRequest(endpoint, args, { base, token, key: call.key });
        } catch (error) {
          return failure('invalid_arguments', (error as Error).message);
        }
        return sendRequest(endpoint, request, call);
      },
    });
  };
}
