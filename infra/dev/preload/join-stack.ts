// Loaded before each process of the local stack, so that the function's bundle stays as deployed.
import { writeSync } from 'node:fs';
import { Server } from 'node:http';
import { Server as NetServer, type AddressInfo } from 'node:net';
import { inspect } from 'node:util';

process.on('disconnect', () => process.exit());
if (process.connected === false) process.exit();

// The functions framework listens on every interface, and has no option to narrow that.
Server.prototype.listen = function (this: Server, ...args: unknown[]): Server {
  const [port, onListening] = args;
  if (port === process.env.PORT) {
    this.once('listening', () => process.send?.({ port: (this.address() as AddressInfo).port }));
    process.on('unhandledRejection', (error) => logCrash('A rejection was not handled', error));
    process.on('uncaughtException', (error) => logCrash('An exception was not caught', error));
    args = [0, '127.0.0.1', onListening];
  }
  NetServer.prototype.listen.apply(this, args as Parameters<NetServer['listen']>);
  return this;
};

/** The framework's own listeners come next. They print plain lines, and end the process. */
function logCrash(message: string, error: unknown): void {
  const entry = { severity: 'ERROR', message, error: inspect(error), isCrash: true };
  writeSync(process.stdout.fd, `${JSON.stringify(entry)}\n`);
}
