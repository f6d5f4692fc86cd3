import { timingSafeEqual } from 'node:crypto';
import { blindEach } from '../storage/seal.js';

// Only letters, digits, `_` and `-`, which any provider takes in a reference or in metadata.
const TICKET = /^([0-9a-f]{32})[\w-]{22}$/;

export function writeTicket(id: string): string {
  return listTickets(id)[0] ?? '';
}

/** The id of the action that a ticket names. It is checked without the store. */
export function readTicket(ticket: string): string | undefined {
  const [, id] = TICKET.exec(ticket) ?? [];
  const isSame = (own: string): boolean => timingSafeEqual(Buffer.from(ticket), Buffer.from(own));
  return id && listTickets(id).some(isSame) ? id : undefined;
}

function listTickets(id: string): string[] {
  return blindEach('ticket', id).map((signature) => id + signature.slice(0, 22));
}
