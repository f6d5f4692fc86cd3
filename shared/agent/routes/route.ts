import type { Identity } from '../../auth/identity.js';
import type { HttpExchange } from '../../http/create-handler.js';

/** An authenticated request. An id that the route's path lacks is `''`. */
export interface RouteContext extends HttpExchange {
  arrivedAt: number;
  identity: Identity;
  owner: string;
  sessionId: string;
  /** The other id in its path: of a confirmation, an item or something that waits. */
  id: string;
}

/** By method and path, such as `GET /sessions/{sessionId}`. */
export type Routes = Record<string, (context: RouteContext) => Promise<void>>;

/** No user calls these, and each has its own way to know who does. By path, and all for `POST`. */
export type ServiceRoutes = Record<string, (exchange: HttpExchange) => Promise<void>>;
