import { createClient, type Client, type ClientOptions } from '../../shared/client/index.js';

/** The local stack names its model in this response header. */
export const MODEL_HEADER = 'surehand-model';

export interface ChatConnection {
  client: Client;
  /** Known after the first request, and only from a local stack. */
  model?: string;
}

export function connectChat(options: ClientOptions): ChatConnection {
  const connection: ChatConnection = {
    client: createClient({
      ...options,
      async fetch(url, init) {
        const response = await fetch(url, init);
        connection.model = response.headers.get(MODEL_HEADER) ?? undefined;
        return response;
      },
    }),
  };
  return connection;
}
