import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createDraw } from '../create-draw.js';
import type { Journal } from '../journal.js';
import { SETTLE_SECONDS, type Effect } from './functions/terms.js';

/** Of every 100 writes. The rest go well. */
const FAULTS = Object.entries({
  refused: 8,
  '500 before applying': 4,
  '500 after applying': 4,
  'dropped before applying': 4,
  'dropped after applying': 4,
  'applied late': 4,
}).flatMap(([fault, share]) => Array<string>(share).fill(fault));
const FAILED_SEARCHES = 5;
// Before and after a write is applied, so that a kill can land on either side.
const MOST_LATENCY_MS = 60;
const LATEST_MS = SETTLE_SECONDS * 1000 * 0.9;

/** Every POST that it applies is another effect, whatever its reference. A GET searches by reference. */
export async function startService(seed: number, journal: Journal) {
  const draw = createDraw(seed);
  const books: Effect[] = [];
  const attempts = new Map<string, number>();
  const busy = { writes: 0, late: 0 };
  let searches = 0;

  async function write(given: Omit<Effect, 'id'>, response: ServerResponse) {
    const label = `${given.order} ${given.step} ${given.undoes ? 'undo' : 'run'}`;
    const attempt = (attempts.get(label) ?? 0) + 1;
    attempts.set(label, attempt);
    const pick = (what: string, below: number) => draw(what, label, attempt) % below;
    const apply = () => books[books.push({ ...given, id: `E${books.length}` }) - 1];
    const drawn = FAULTS[pick('fault', 100)];
    // An undo that is refused is rightly stuck, and this run allows nothing to be.
    const fault = drawn === 'refused' && given.undoes ? undefined : drawn;
    journal.count('service: writes');
    if (fault) journal.count(`service: ${fault}`);

    if (fault === 'applied late') {
      busy.late++;
      setTimeout(() => (apply(), busy.late--), pick('delay', LATEST_MS));
      return void response.writeHead(504).end();
    }
    await sleep(pick('before', MOST_LATENCY_MS));
    if (fault === 'refused') return void response.writeHead(422).end('It is refused.');
    const effect = fault?.endsWith('before applying') ? undefined : apply();
    await sleep(pick('after', MOST_LATENCY_MS));
    if (fault?.startsWith('dropped')) response.destroy();
    else if (fault) response.writeHead(500).end();
    else response.end(JSON.stringify(effect));
  }

  function search(reference: string | null, response: ServerResponse) {
    journal.count('service: searches');
    if (draw('search', searches++) % 100 >= FAILED_SEARCHES)
      return response.end(JSON.stringify(books.filter((effect) => effect.reference === reference)));
    journal.count('service: searches that failed');
    response.writeHead(500).end();
  }

  const server = createServer(async (request, response) => {
    if (request.method === 'GET')
      return search(new URLSearchParams(request.url!.split('?')[1]).get('reference'), response);
    // A tool may be killed halfway through sending.
    const body = await text(request).catch(() => undefined);
    if (!body) return;
    busy.writes++;
    await write(JSON.parse(body), response);
    busy.writes--;
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/effects`,
    books,
    /** How many writes it has yet to answer, and how many it has yet to apply late. */
    busy,
    close: () => server.close().closeAllConnections(),
  };
}

export type Service = Awaited<ReturnType<typeof startService>>;
