#!/usr/bin/env node
import { plainLine } from '../chat/plain-text.js';
import { UsageError } from '../common/usage-error.js';
import { formatRows, runCommand, type Command } from './command.js';

const commands: Record<string, { summary: string; load: () => Promise<{ default: Command }> }> = {
  init: {
    summary: 'Start a project: an agent, a tool and a test.',
    load: () => import('./commands/init.js'),
  },
  import: {
    summary: 'Write a toolset for an OpenAPI document or an MCP server.',
    load: () => import('./commands/import.js'),
  },
  dev: {
    summary: 'Run the agent and its tools on this machine.',
    load: () => import('./commands/dev.js'),
  },
  chat: {
    summary: 'Talk to an agent, and see each call that it makes.',
    load: () => import('./commands/chat.js'),
  },
  eval: {
    summary: 'Play scenario files against the model, and score them.',
    load: () => import('./commands/eval.js'),
  },
  build: {
    summary: 'Write each function to dist/functions/{name}/.',
    load: () => import('./commands/build.js'),
  },
  deploy: {
    summary: 'Set a Google Cloud project up, and deploy the functions that changed.',
    load: () => import('./commands/deploy.js'),
  },
  seed: {
    summary: "Load functions/seed.ts's sample data into the deployed database.",
    load: () => import('./commands/seed.js'),
  },
  sessions: {
    summary: 'Show a stored conversation, or export it as an eval scenario.',
    load: () => import('./commands/sessions.js'),
  },
  undeploy: {
    summary: 'Remove the functions and their accounts. Data and secrets stay.',
    load: () => import('./commands/undeploy.js'),
  },
};

async function main([name = '--help', ...args]: string[]): Promise<void> {
  if (name === 'help') return main([...args.slice(0, 1), '--help']);
  if (name === '--help' || name === '-h') {
    const rows = formatRows(Object.entries(commands).map(([key, { summary }]) => [key, summary]));
    return console.log(`Usage: surehand COMMAND [options]\n\n${rows}\n\nEvery command has --help.`);
  }
  if (name === '--version') {
    const { libraryPackage } = await import('../project/library.js');
    return console.log(libraryPackage.version);
  }
  const entry = Object.hasOwn(commands, name) ? commands[name] : undefined;
  if (!entry) {
    throw new UsageError(
      `There is no command "${name}". Choose from ${Object.keys(commands).join(', ')}.`,
    );
  }
  await runCommand((await entry.load()).default, { name, summary: entry.summary, args });
}

// A closed pipe or terminal must not stop a command from saving and cleaning up.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await main(process.argv.slice(2));
} catch (error) {
  console.error(`surehand: ${plainLine(error instanceof Error ? error.message : String(error))}`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
