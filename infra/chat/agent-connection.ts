import type { Envelope } from '../../shared/result/envelope.js';

/** The local stack names its model in this response header. */
export const MODEL_HEADER = 'surehand-model';

export interface Call {
  name: string;
  args: unknown;
  repairs?: { path: string; rule: string }[];
  result?: Envelope;
}

export interface Turn {
  reply: string;
  confirmation?: { id: string; summary: string };
  /** Only a trusted backend is shown these. */
  calls?: Call[];
}

export interface Session extends Pick<Turn, 'confirmation'> {
  id: string;
  model?: string;
  send(text: string): Promise<Turn>;
  confirm(confirmationId: string, approve: boolean): Promise<Turn>;
}

export interface AgentConnection {
  /** Continues the session `id`, or starts a new one. */
  openSession(id?: string): Promise<Session>;
}

export function connectToAgent(options: {
  url: string;
  user: string;
  roles?: string;
  token?: string;
}): AgentConnection {
  const { user, roles, token } = options;
  const url = options.url.replace(/\/+$/, '');
  const headers = {
    'content-type': 'application/json',
    'x-user-id': user,
    ...(roles && { 'x-user-roles': roles }),
    ...(token && { authorization: `Bearer ${token}` }),
  };
  let model: string | undefined;

  async function request<Answer>(path: string, body?: object): Promise<Answer> {
    const method = body ? 'POST' : 'GET';
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) }).catch(
      (error: Error) => {
        const reason = error.cause instanceof Error ? error.cause.message : error.message;
        throw new Error(`Cannot reach the agent at ${url} (${reason}). Is it running?`);
      },
    );
    model = response.headers.get(MODEL_HEADER) ?? undefined;
    const answer = (await response.json().catch(() => undefined)) as
      { detail?: string } | undefined;
    if (response.ok && answer) return answer as Answer;
    const detail = answer?.detail ?? (response.ok ? 'That is not an agent.' : response.statusText);
    throw new Error(`${url} answered ${response.status}: ${detail}`);
  }

  return {
    async openSession(existing) {
      const id = existing ?? (await request<{ sessionId: string }>('/sessions', {})).sessionId;
      const path = `/sessions/${encodeURIComponent(id)}`;
      const found = existing ? await request<Pick<Turn, 'confirmation'>>(path) : {};
      return {
        id,
        model,
        confirmation: found.confirmation,
        send: (text) => request(`${path}/messages`, { text }),
        confirm: (confirmationId, approve) =>
          request(`${path}/confirmations/${encodeURIComponent(confirmationId)}`, { approve }),
      };
    },
  };
}
