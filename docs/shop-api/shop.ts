// The tutorial's sample API, as openapi.yaml describes it. Its data lives in memory.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

type Pickup = { id: string; orderId: string };
type Refund = { id: string; orderId: string; cents: number; reference?: string };

const PRODUCTS = [{ name: 'Lamp' }, { name: 'Rug' }, { name: 'Chair' }, { name: 'Sofa' }];
const ORDERS = [
  { id: 'A-1', customerId: 'demo', item: 'Lamp', cents: 4000, ageInDays: 3 },
  { id: 'A-2', customerId: 'demo', item: 'Rug', cents: 2500, ageInDays: 120 },
  { id: 'A-3', customerId: 'demo', item: 'Chair', cents: 6000, ageInDays: 8 },
  { id: 'A-4', customerId: 'demo', item: 'Sofa', cents: 90000, ageInDays: 5 },
  { id: 'B-1', customerId: 'other', item: 'Lamp', cents: 4000, ageInDays: 1 },
];
const PAID_WITH_CLOSED_CARD = 'A-3';

/** Port 0 picks a free one. */
export async function startShop(port = 0) {
  const pickups = new Map<string, Pickup>();
  const refunds = new Map<string, Refund>();

  async function answer(request: IncomingMessage): Promise<[status: number, body: object]> {
    if (!request.headers.authorization) return [401, { message: 'Send any bearer token.' }];
    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://127.0.0.1');
    const [, collection, name = ''] = pathname.split('/');

    switch (`${request.method} ${collection}`) {
      case 'GET products':
        return [200, PRODUCTS];
      case 'GET orders': {
        const customerId = searchParams.get('customerId');
        const refunded = [...refunds.values()].map(({ orderId }) => orderId);
        const orders = ORDERS.filter((order) => !customerId || order.customerId === customerId);
        return [
          200,
          orders.map((order) => ({ ...order, isRefunded: refunded.includes(order.id) })),
        ];
      }
      case 'POST pickups': {
        const id = String(request.headers['idempotency-key'] ?? randomUUID());
        pickups.set(id, { ...((await json(request)) as Pickup), id });
        return [200, { id }];
      }
      case 'DELETE pickups':
        pickups.delete(name);
        return [200, {}];
      case 'POST refunds': {
        const refund = { ...((await json(request)) as Refund), id: randomUUID() };
        if (refund.orderId === PAID_WITH_CLOSED_CARD)
          return [402, { message: 'The card is closed.' }];
        refunds.set(refund.id, refund);
        return [200, { id: refund.id }];
      }
      case 'GET refunds': {
        const refund = [...refunds.values()].find(({ reference }) => reference === name);
        return refund ? [200, { id: refund.id }] : [404, { message: 'There is no such refund.' }];
      }
      default:
        return [404, { message: 'There is no such route.' }];
    }
  }

  const server = createServer(async (request, response) => {
    if (request.url === '/') {
      const page = await readFile('index.html', 'utf8').catch(() => 'There is no index.html yet.');
      return response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
    }
    const [status, body] = await answer(request).catch(
      (error) => [400, { message: String(error) }] as const,
    );
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }).listen(port, '127.0.0.1');
  await once(server, 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    pickups,
    refunds,
    reset() {
      pickups.clear();
      refunds.clear();
    },
    close: () => server.close().closeAllConnections(),
  };
}
