import { HttpAgent } from '@ag-ui/client';
import { EventSchemas } from '@ag-ui/core/schemas';
import { expect } from 'vitest';

/** AG-UI's own client on one thread. Every event is checked against the protocol's schema. */
export function openThread(url, { threadId = 'a', user = 'demo', messages = [] } = {}) {
  const client = new HttpAgent({
    url: `${url}/ag-ui`,
    headers: { 'x-user-id': user },
    threadId,
    initialMessages: messages,
  });
  async function run(parameters = {}) {
    const events = [];
    await client.runAgent(parameters, { onEvent: ({ event }) => void events.push(event) });
    expect(events.flatMap((event) => EventSchemas.safeParse(event).error ?? [])).toEqual([]);
    const end = events.at(-1);
    const preview = events.filter(({ type }) => type === 'TEXT_MESSAGE_CONTENT');
    return {
      events,
      end,
      interrupt: end.outcome?.interrupts?.[0],
      warnings: events.filter(({ name }) => name === 'surehand.warning').map(({ value }) => value),
      preview: preview.map(({ delta }) => delta).join(''),
    };
  }
  const write = (content, id = crypto.randomUUID()) =>
    client.addMessage({ id, role: 'user', content });
  return {
    client,
    run,
    write,
    send: (content, id?) => (write(content, id), run()),
    resume: ({ id }, payload, status = 'resolved') =>
      run({ resume: [{ interruptId: id, status, payload }] }),
    lines: () =>
      client.messages
        .filter(({ role, content }) => content && ['user', 'assistant'].includes(role))
        .map(({ role, name, content }) => `${name ?? role}: ${content}`),
    activities: (type) =>
      client.messages
        .filter(({ activityType }) => activityType === `surehand.${type}`)
        .map(({ content }) => content),
  };
}
