const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
// No UTF-8 text has this byte.
const UUID_MARK = 0xff;

/** A UUID goes as its 16 bytes, which makes its key a third shorter. */
export function packId(id: string): Buffer {
  if (!UUID.test(id)) return Buffer.from(id);
  return Buffer.from([UUID_MARK, ...Buffer.from(id.replaceAll('-', ''), 'hex')]);
}

export function unpackId(packed: Buffer): string {
  if (packed[0] !== UUID_MARK) return packed.toString();
  return packed.toString('hex', 1).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
