// Loaded before each process of the local stack, so that the function's bundle stays as deployed.
import { Server } from 'node:http';
import { Server as NetServer, type AddressInfo } from 'node:net';

process.on('disconnect', () => process.exit());
if (process.connected === false) process.exit();

// The functions framework listens on every interface, and has no option to narrow that.
Server.prototype.listen = function (this: Server, ...args: unknown[]): Server {
  const [port, onListening] = args;
  if (port === process.env.PORT) {
    this.once('listening', () => process.send?.({ port: (this.address() as AddressInfo).port }));
    args = [0, '127.0.0.1', onListening];
  }
  NetServer.prototype.listen.apply(this, args as Parameters<NetServer['listen']>);
  return this;
};
