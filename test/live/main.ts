// `npm run test:live`. No file that reaches a service is a *.test.ts, so vitest never runs one.
import { runLiveCheck } from './run-live-check.js';
import { cloudStorage } from './services/cloud-storage.js';
import { cloudTasks } from './services/cloud-tasks.js';
import { firestore } from './services/firestore.js';
import { gemini } from './services/gemini.js';
import { stripe } from './services/stripe.js';

const print = console.log;
const stopping = new AbortController();

function stop() {
  if (!stopping.signal.aborted) print('\nStopping. Wait for the clean-up.');
  stopping.abort();
}

// npm passes a terminal's Ctrl-C on as well, so a second signal must not cut the clean-up short.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, stop);
// Ctrl-C also ends a program that the output is piped to.
process.stdout.on('error', stop);
process.on('uncaughtException', (error) => (console.error(error.stack), stop()));

const exitCode = await runLiveCheck({
  services: [gemini, firestore, cloudTasks, cloudStorage, stripe],
  args: process.argv.slice(2),
  environment: process.env,
  signal: stopping.signal,
  print,
});
// A client that has given up on a request may go on trying it for minutes.
process.stdout.write('', () => process.exit(exitCode));
