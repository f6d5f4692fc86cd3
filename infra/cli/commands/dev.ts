import { once } from 'node:events';
import { resolve } from 'node:path';
import { z } from 'zod';
import { connectChat } from '../../chat/connect-chat.js';
import { findWaitingSession, runChat } from '../../chat/run-chat.js';
import { Terminal } from '../../chat/terminal.js';
import type { LocalStack } from '../../dev/start-local-stack.js';
import { defineCommand, formatRows } from '../command.js';
import { isInBackground, watchForStop } from '../process-signals.js';

export default defineCommand({
  options: {
    port: {
      value: 'N',
      help: 'The port on 127.0.0.1; 0 picks a free one.',
      default: '8080',
      check: z
        .string()
        .refine(
          (text) => /^\d+$/.test(text) && Number(text) <= 65535,
          'must be a number from 0 to 65535',
        )
        .transform(Number),
    },
    data: {
      value: 'DIR',
      help: 'The folder for data, builds and logs.',
      default: '.surehand',
      check: z.string().transform((path) => resolve(path)),
    },
    store: {
      value: 'KIND',
      help: 'firestore or embedded. Default: firestore if there is an emulator',
      check: z.enum(['firestore', 'embedded'], 'must be firestore or embedded').optional(),
    },
    'no-chat': { help: 'Do not open the chat on a terminal.', check: z.boolean().default(false) },
  },
  async run({ 'no-chat': noChat, ...options }) {
    const signal = watchForStop();
    const stopRequested = once(signal, 'abort');
    const terminal = new Terminal();
    const { startLocalStack } = await import('../../dev/start-local-stack.js');
    const stack = await startLocalStack({
      ...options,
      root: process.cwd(),
      environment: process.env,
      print: (text) => terminal.print(text),
      signal,
    }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    });
    if (!stack) return;

    terminal.print(formatBanner(stack));
    if (terminal.isInteractive && !noChat && !isInBackground()) void chat(stack, terminal, signal);
    await stopRequested;
    terminal.close();
    await stack.stop();
    terminal.print('Stopped.');
  },
});

function formatBanner({ url, store, model, tools, webhooks, logFile }: LocalStack): string {
  const rows = formatRows([
    ['Playground', `${url}/`],
    ['Agent', `${url}/agent`],
    ['Token', `${url}/token?user=demo`],
    ['Tools', `${url}/tools/{name}: ${tools.join(', ') || 'none yet'}`],
    ...webhooks.map((name): [string, string] => ['Webhook', `${url}/webhooks/${name}`]),
    ['MCP', `${url}/mcp`],
    ['OpenAPI', `${url}/openapi.json`],
    ['Store', store],
    ['Model', model],
    ['Log', logFile],
  ]);
  return `Surehand is ready at ${url}\n${rows}\n`;
}

async function chat({ url }: LocalStack, terminal: Terminal, stopping: AbortSignal): Promise<void> {
  terminal.open();
  const agent = connectChat({ url: `${url}/agent`, userId: 'demo' });
  try {
    await runChat(agent, terminal, await findWaitingSession(agent.client));
  } catch (error) {
    if (!stopping.aborted) terminal.print((error as Error).message);
  }
  terminal.close();
  if (!stopping.aborted) terminal.print('The chat is closed. The stack serves until Ctrl-C.');
}
