// Keeps functions-framework off other interfaces, and tells the parent its port.
const { Server } = process.getBuiltinModule('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (port, onListening) {
  this.once('listening', () => process.send(this.address().port));
  return listen.call(this, port, '127.0.0.1', onListening);
};
process.on('disconnect', () => process.exit());
