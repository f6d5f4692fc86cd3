import type { HttpExchange } from '../../http/create-handler.js';
import { isDeployed } from '../../http/settings.js';
import type { Settings } from '../settings.js';
import { respond } from './route.js';

/** A chat asks on every page, before it has a user or a session, so a browser may keep the answer. */
export function showFeatures({ guests, files }: Settings, exchange: HttpExchange): Promise<void> {
  return respond<'GET /features'>(exchange, () =>
    Promise.resolve({
      status: 200,
      body: { guests: guests !== undefined, filesPerMessage: files?.perMessage ?? 0 },
      headers: isDeployed() ? { 'cache-control': 'private, max-age=600' } : undefined,
    }),
  );
}
