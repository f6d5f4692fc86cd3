import { buffer } from 'node:stream/consumers';
import { CRC32C } from '@google-cloud/storage';

function checksum(bytes) {
  const sum = new CRC32C();
  sum.update(bytes);
  return sum.toString();
}

/** A multipart upload has the object's description, and then its bytes. */
function readUpload(type, body) {
  const boundary = `\r\n--${/boundary=(.*)/.exec(type)[1]}`;
  const middle = body.indexOf(boundary);
  const content = (start, end) => body.subarray(body.indexOf('\r\n\r\n', start) + 4, end);
  return { ...JSON.parse(content(0, middle)), bytes: content(middle, body.lastIndexOf(boundary)) };
}

/**
 * The objects of one bucket, by Cloud Storage's JSON API. Each request first takes one of `faults`:
 * a status, `reset` for a lost answer, `cut` for half a download, or `corrupt` for a wrong one.
 */
export function createCloudStorage(bucket) {
  const objects = new Map();
  const faults = [];

  async function handle(request, response) {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    const [, name, key = searchParams.get('name')] = /\/b\/([^/]+)\/o(?:\/(.*))?$/.exec(pathname);
    const body = await buffer(request);
    const fault = faults.shift();
    const answer = (status, json?) =>
      fault === 'reset'
        ? request.socket.destroy()
        : response
            .writeHead(status, { 'content-type': 'application/json' })
            .end(JSON.stringify(json));
    const refuse = (code, message) => answer(code, { error: { code, message } });

    if (typeof fault === 'number') return refuse(fault, `Refused with ${fault}.`);
    if (name !== bucket) return refuse(404, 'The specified bucket does not exist.');
    if (request.method === 'POST') {
      const object = readUpload(request.headers['content-type'], body);
      objects.set(key, object);
      return answer(200, { name: key, bucket, crc32c: checksum(object.bytes) });
    }
    if (!objects.has(key)) return refuse(404, 'No such object.');
    if (request.method === 'DELETE') return (objects.delete(key), answer(204));
    if (fault === 'reset') return answer(200);
    const { bytes, ...description } = objects.get(key);
    if (searchParams.get('alt') !== 'media') return answer(200, description);
    response.writeHead(200, {
      'content-length': bytes.length,
      'x-goog-stored-content-encoding': 'identity',
      'x-goog-hash': `crc32c=${checksum(bytes)}`,
    });
    if (fault === 'cut')
      response.write(bytes.subarray(0, bytes.length / 2), () => request.socket.destroy());
    else response.end(fault === 'corrupt' ? Buffer.alloc(bytes.length) : bytes);
  }
  return { objects, faults, handle };
}
